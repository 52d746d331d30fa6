#pragma once

#include <string>

#include "report/outputs/saved.hpp"

/// One writer for each kind of report, in a file of its own. In all, names and settings stay text.
namespace lockstep::publish {

/// One page that needs nothing else.
std::string to_html(const Saved& saved);

/// Short enough for a comment on a pull request.
std::string to_markdown(const Saved& saved);

std::string to_junit(const Saved& saved);

/// Lines for a test's output, which CTest passes on to CDash.
std::string to_cdash(const Saved& saved);

std::string to_csv(const Saved& saved);

/// The new side, or the old, with each round as a repetition.
std::string to_benchmark_json(const Saved& saved);
std::string to_old_benchmark_json(const Saved& saved);

}  // namespace lockstep::publish
