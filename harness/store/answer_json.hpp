#pragma once

#include <string>

#include "model/answer.hpp"

/// This is what --json writes.
namespace lockstep {

inline constexpr int answer_format_version = 1;

std::string answer_to_json(Answer answer);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new, or is an
/// answer that has no report.
Answer answer_from_json(const std::string& text, const std::string& file_name);

/// Gives its format, less "lockstep-": "verdict", "matrix" and so on.
std::string kind_of(const Answer& answer);

}  // namespace lockstep
