#pragma once

#include <string>

namespace lockstep {

/// The name itself if it is not mangled.
std::string demangled(const std::string& name);

/// A demangled function as people would call it: no return type, no parameters, and of its template
/// arguments only the first.
std::string short_function_name(std::string name);

}  // namespace lockstep
