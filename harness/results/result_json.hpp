#pragma once

#include <string>

#include "results/checkup.hpp"
#include "results/comparison.hpp"
#include "results/headline.hpp"
#include "results/matrix.hpp"
#include "results/result.hpp"

/// What --json writes. docs/json.md describes the fields.
namespace lockstep {

inline constexpr int result_format_version = 1;

std::string result_to_json(const Result& result);

/// The cases' figures, and the fingerprint. Throws if the text is damaged or too new.
Result result_from_json(const std::string& text, const std::string& file_name);

std::string comparison_to_json(const Comparison& comparison);
std::string matrix_to_json(const Matrix& matrix);
std::string resources_to_json(const Resources& resources);
std::string checkup_to_json(const Checkup& checkup);
std::string case_list_to_json(const std::vector<std::string>& names,
                              const std::map<std::string, double>& costs);

/// What --build-only writes for check and bisect.
std::string summary_to_json(const std::string& summary);

/// Adds to any of these what a reader needs who was not there.
std::string with_headline(const std::string& json, const Headline& headline,
                          const Provenance& provenance);

/// Stands in for any of these when a command ends early, so that no stale file reads as a pass.
std::string error_to_json(const Error& error);

}  // namespace lockstep
