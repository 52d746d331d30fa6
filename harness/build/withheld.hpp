#pragma once

#include "build/git.hpp"

/// A baseline is committed, so it holds the value of an option or a setting only where that is
/// surely no secret. For any other it holds a check of 16 bits, as in "(hidden 3fa2)", which tells
/// whether today's value is the same and is too short to find the value by. A token changes often,
/// and gets no check.
namespace lockstep {

/// What is in the repository's files is public already.
std::string value_for_storing(const std::string& name, const std::string& value,
                              const std::optional<Repository>& repository);

bool is_withheld(const std::string& stored);

/// Whether `value` may be the one that was withheld.
bool matches_withheld(const std::string& stored, const std::string& value);

/// With the home folder as {home}.
std::string without_home(const std::string& value);

}  // namespace lockstep
