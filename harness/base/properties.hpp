#pragma once

#include <map>
#include <string>

namespace lockstep {

/// Named values that describe something, such as a machine or a build.
using Properties = std::map<std::string, std::string>;

/// Environment variables, by name.
using Environment = std::map<std::string, std::string>;

}  // namespace lockstep
