#pragma once

#include <cstddef>
#include <string>

#include "base/error.hpp"
#include "base/files.hpp"

/// Users' files, as editors, shells and web pages leave them. Every line keeps its number.
namespace lockstep {

/// Gives the error for bad input: "FILE:LINE: cause".
Error fault_at(const std::string& file_name, std::size_t line, const std::string& cause,
               const std::string& next_step = {});

/// UTF-8 with \n for line ends, and without byte-order marks, colour codes or no-break spaces.
/// UTF-16 is known by its byte-order mark. Throws if it is not text.
std::string plain_text(std::string bytes, const std::string& file_name);

/// Gives the plain text of a file or a pipe. Throws if it cannot be read, or is over the limit.
std::string read_plain_text(const fs::path& path, std::size_t max_mebibytes);

/// If there are Markdown fences, they and all that is outside them become empty lines.
std::string within_fences(std::string text);

}  // namespace lockstep
