#pragma once

#include <string>

#include "base/files.hpp"

// What a result file's path says of it.
namespace lockstep {

/// The last word of 7 to 40 hexadecimal digits that has both figures and letters; empty if none.
std::string commit_in(const std::string& path);

/// What stays the same from night to night: "Aurora/blas" of "Aurora/2026-08-07/blas_ef93d81.json".
fs::path lasting_part(const fs::path& path);

std::string without_digits(std::string text);

}  // namespace lockstep
