#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run.hpp"
#include "model/setup.hpp"

namespace lockstep {

struct Plan {
  std::vector<Setup> cells;  ///< The reference comes first.
  std::string filter;
  std::optional<double> threshold;
  std::optional<double> budget;
  bool large = false;
};

struct Cell {
  enum class Status { planned, built, measured, skipped, failed };

  Setup setup;
  Status status = Status::planned;
  std::string reason{};  ///< This says why it was skipped, or failed.
  std::string log{};     ///< This is the log of its build.
  Fingerprint fingerprint{};
  std::optional<Comparison> comparison{};  ///< It compares the cell with the reference.
  std::string executable{};
};

/// This says how a cell does over some sizes, against the reference.
struct CellScore {
  std::size_t cell = 0;
  double least_ratio = 1;
  double most_ratio = 1;
  double peak_bytes = 0;  ///< They are those of its largest rank, over all cases.
};

/// This is the best cell for a range of one sweep's sizes.
struct Advice {
  Sweep sweep;
  std::int64_t from = 0;
  std::int64_t to = 0;
  CellScore best;
  std::vector<CellScore> trade_offs;   ///< Each is faster than the last, and needs more memory.
  bool confirmed = false;              ///< Fresh samples too found it faster, at every size.
  std::vector<std::string> exports{};  ///< See export_lines.
};

struct Matrix {
  std::vector<Cell> cells;
  std::optional<std::size_t> reference;  ///< It is the first cell that ran.
  Run reference_run;                     ///< It is empty if nothing was timed.
  std::vector<Advice> advice;
  Notes notes;
  int builds = 0;  ///< So many were made, and not found in the cache.
  double seconds = 0;
};

/// Gives the worst of any cell's, or nothing if the cells were only listed or built.
std::optional<Verdict> overall_verdict(const Matrix& matrix);

/// Gives the peak memory of a cell's largest rank, or 0 if it is not known.
double largest_peak(const Matrix& matrix, std::size_t cell);

/// Gives lines of shell that give a job the cell's settings. Secrets are left out.
std::vector<std::string> export_lines(const Cell& cell);

std::string_view to_string(Cell::Status status);

bool has_row(const Matrix& matrix, RowTest test);

}  // namespace lockstep
