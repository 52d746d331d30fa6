#pragma once

#include <deque>
#include <set>
#include <string>

#include "formats/benchmark_rows.hpp"

namespace lockstep::readers {

/// Where the parser is.
struct Cursor {
  const char* place;
  const char* counted = place;
  std::size_t lines = 1;

  /// Of the character that was read last.
  std::size_t line() {
    for (; counted + 1 < place; ++counted) lines += *counted == '\n' ? 1 : 0;
    return lines;
  }
};

/// What one pass over a JSON document tells: whose it is and, if Google Benchmark's, all that it
/// holds. A report of 100 MB would take ten times that as a tree.
struct JsonOutline {
  std::set<std::string> keys;      ///< At the top.
  std::set<std::string> row_keys;  ///< Of the first of "benchmarks" or "results".
  std::string format;
  Properties context;
  std::deque<BenchmarkRow> rows;
  std::string fault;  ///< Empty if it is valid.
};

/// The text with NaN and the like replaced, and launchers' prefixes gone.
std::string strict_json(std::string_view text);

/// Leaves the cursor at the document's end, or at its fault.
JsonOutline outline_json(Cursor& cursor, const char* end, const RunBuilder& builder);

}  // namespace lockstep::readers
