#pragma once

#include <deque>
#include <set>
#include <string>

#include "formats/benchmark_rows.hpp"

namespace lockstep::readers {

/// This says where the parser is.
struct Cursor {
  const char* place;
  const char* counted = place;
  std::size_t lines = 1;

  /// It is that of the character that was read last.
  std::size_t line() {
    for (; counted + 1 < place; ++counted) lines += *counted == '\n' ? 1 : 0;
    return lines;
  }
};

/// This is what one pass over a JSON document tells: whose it is and, if Google Benchmark's, all
/// that it holds. A report of 100 MB would take ten times that as a tree.
struct JsonOutline {
  std::set<std::string> keys;  ///< These are the keys at the top.
  /// These are the keys of the first of "benchmarks" or "results".
  std::set<std::string> row_keys;
  std::string format;
  Properties context;
  std::deque<BenchmarkRow> rows;
  std::string fault;  ///< It is empty if it is valid.
};

/// The text with NaN and the like replaced, and launchers' prefixes gone.
std::string strict_json(std::string_view text);

/// Leaves the cursor at the document's end, or at its fault.
JsonOutline outline_json(Cursor& cursor, const char* end, const RunBuilder& builder);

}  // namespace lockstep::readers
