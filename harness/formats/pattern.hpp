#pragma once

#include <functional>
#include <string>

namespace lockstep {

/// Whether a regular expression is found in a name. Throws, naming `source`, if it is none.
std::function<bool(const std::string&)> searcher_for(const std::string& source,
                                                     const std::string& pattern);

}  // namespace lockstep
