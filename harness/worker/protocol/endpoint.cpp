#include "worker/protocol/endpoint.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep::protocol {

std::string to_argument(const Endpoint& endpoint) {
  std::vector<std::string> fields = {endpoint.greeting, endpoint.loopback_identity,
                                     std::to_string(endpoint.port)};
  fields.insert(fields.end(), endpoint.addresses.begin(), endpoint.addresses.end());
  return std::string(endpoint_flag) + join(fields, ",");
}

Endpoint parse_endpoint(std::string_view argument) {
  const std::vector<std::string> fields = split(argument.substr(endpoint_flag.size()), ',');
  if (fields.size() < 3) {
    throw Error(ExitCode::usage, "malformed argument " + std::string(argument),
                "Only the lockstep command passes this flag.");
  }
  return {fields[0], fields[1], std::stoi(fields[2]), {fields.begin() + 3, fields.end()}};
}

}  // namespace lockstep::protocol
