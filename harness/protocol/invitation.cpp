#include "protocol/invitation.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace lockstep::protocol {

std::string to_argument(const Invitation& invitation) {
  std::vector<std::string> fields = {invitation.greeting, invitation.loopback_identity,
                                     std::to_string(invitation.port)};
  fields.insert(fields.end(), invitation.addresses.begin(), invitation.addresses.end());
  return std::string(invitation_flag) + join(fields, ",");
}

Invitation parse_invitation(std::string_view argument) {
  const std::vector<std::string> fields = split(argument.substr(invitation_flag.size()), ',');
  if (fields.size() < 3) {
    throw Error(ExitCode::usage, "malformed argument " + std::string(argument),
                "Only the lockstep command passes this flag.");
  }
  return {fields[0], fields[1], std::stoi(fields[2]), {fields.begin() + 3, fields.end()}};
}

}  // namespace lockstep::protocol
