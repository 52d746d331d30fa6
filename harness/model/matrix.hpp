#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run.hpp"
#include "model/setup.hpp"

namespace lockstep {

struct Plan {
  std::vector<Setup> cells;  ///< The reference first.
  std::string filter;
  std::optional<double> threshold;
  std::optional<double> budget;
  bool large = false;
};

struct Cell {
  enum class Status { planned, built, measured, skipped, failed };

  Setup setup;
  Status status = Status::planned;
  std::string reason{};  ///< Why it was skipped, or failed.
  std::string log{};     ///< Of its build.
  Fingerprint fingerprint{};
  std::optional<Comparison> comparison{};  ///< With the reference.
  std::string executable{};
};

/// How a cell does over some sizes, against the reference.
struct CellScore {
  std::size_t cell = 0;
  double least_ratio = 1;
  double most_ratio = 1;
  double peak_bytes = 0;  ///< Of its largest rank, over all cases.
};

/// The best cell for a range of one sweep's sizes.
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
  std::optional<std::size_t> reference;  ///< The first cell that ran.
  Run reference_run;                     ///< Empty if nothing was timed.
  std::vector<Advice> advice;
  Notes notes;
  int builds = 0;  ///< Made, as against found in the cache.
  double seconds = 0;
};

/// The worst of any cell's; nothing if the cells were only listed or built.
std::optional<Verdict> overall_verdict(const Matrix& matrix);

/// The peak memory of a cell's largest rank; 0 if it is not known.
double largest_peak(const Matrix& matrix, std::size_t cell);

/// Lines of shell that give a job the cell's settings. Secrets are left out.
std::vector<std::string> export_lines(const Cell& cell);

std::string_view to_string(Cell::Status status);

bool has_row(const Matrix& matrix, RowTest test);

}  // namespace lockstep
