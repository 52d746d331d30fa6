#pragma once

#include <string>
#include <vector>

#include "worker/protocol/messages.hpp"

namespace lockstep {

/// Says which ranks are where, the likeliest to be at fault first. `answers` has each rank's answer
/// to a status request, which is of an unknown kind if it gave none.
std::string describe_rank_status(const std::vector<protocol::Reply>& answers, const Hosts& hosts);

/// Lines with the stack of the busy rank that is the likeliest to be at fault; empty if none has
/// sent one.
std::string describe_stuck_stack(const std::vector<protocol::Reply>& answers, const Hosts& hosts);

}  // namespace lockstep
