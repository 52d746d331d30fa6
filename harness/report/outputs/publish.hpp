#pragma once

#include <string>
#include <vector>

namespace lockstep::publish {

/// The flags' names: "html", "markdown", "junit", "cdash", "csv", "benchmark-json" and
/// "old-benchmark-json".
using Kinds = std::vector<std::string>;

/// A report of each kind, from what --json wrote. Throws if that is damaged, or has no report.
std::vector<std::string> reports_from(const std::string& json, const std::string& file_name,
                                      const Kinds& kinds);

}  // namespace lockstep::publish
