#pragma once

#include <functional>
#include <memory>
#include <string>

namespace re2 {
class RE2;
}

namespace lockstep {

/// Matches in linear time, byte by byte. Throws, naming `source`, if `pattern` is no regular
/// expression.
std::shared_ptr<const re2::RE2> compile_pattern(const std::string& source,
                                                const std::string& pattern);

/// It says whether a regular expression is found in a name.
std::function<bool(const std::string&)> searcher_for(const std::string& source,
                                                     const std::string& pattern);

}  // namespace lockstep
