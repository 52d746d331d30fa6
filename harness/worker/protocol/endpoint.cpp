#include "worker/protocol/endpoint.hpp"

#include <algorithm>
#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep::protocol {

namespace {

constexpr std::string_view endpoint_prefix = "--lockstep-harness=";

}  // namespace

std::string to_text(const Endpoint& endpoint) {
  std::vector<std::string> fields = {endpoint.greeting, endpoint.loopback_identity,
                                     std::to_string(endpoint.port)};
  fields.insert(fields.end(), endpoint.addresses.begin(), endpoint.addresses.end());
  return std::string(endpoint_prefix) + join(fields, ",");
}

Endpoint parse_endpoint(std::string_view argument) {
  const std::vector<std::string> fields =
      split(argument.substr(std::min(argument.size(), endpoint_prefix.size())), ',');
  if (fields.size() < 3) {
    throw Error(ExitCode::usage, std::string(endpoint_variable) + " is malformed",
                "Only the lockstep command sets this variable.");
  }
  return {fields[0], fields[1], std::stoi(fields[2]), {fields.begin() + 3, fields.end()}};
}

}  // namespace lockstep::protocol
