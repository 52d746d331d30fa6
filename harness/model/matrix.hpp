#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "model/setup.hpp"
#include "model/verdict.hpp"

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
};

struct Matrix {
  std::vector<Cell> cells;
  std::optional<std::size_t> reference;  ///< The first cell that ran.
  Result reference_result;               ///< Empty if nothing was timed.
  std::vector<std::string> notes;
  int builds = 0;  ///< Made, as against found in the cache.
  double seconds = 0;
};

/// The worst of any cell's; nothing if the cells were only listed or built.
std::optional<Verdict> overall_verdict(const Matrix& matrix);

std::string_view to_string(Cell::Status status);

}  // namespace lockstep
