#include "study/matrix.hpp"

#include <algorithm>
#include <set>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "explain/explain.hpp"
#include "measure/alone.hpp"
#include "side/kinds.hpp"
#include "side/layouts.hpp"
#include "side/selection.hpp"
#include "side/setups.hpp"
#include "stats/ranking.hpp"
#include "study/compare_sides.hpp"

namespace lockstep {
namespace {

std::vector<std::string> cases_of(const Advice& advice) {
  std::vector<std::string> names;
  for (const auto& [size, name] : advice.sweep.points) {
    if (size >= advice.from && size <= advice.to) names.push_back(name);
  }
  return names;
}

/// The best of many is flattered by its luck, so the fresh figures replace the first.
void confirm(Advice& advice, const Comparison& fresh) {
  std::vector<double> ratios;
  bool all_faster = true;
  for (const std::string& name : cases_of(advice)) {
    const Finding* row = find_row(fresh, name, Basis::live);
    if (row != nullptr && row->ratio) ratios.push_back(row->ratio->estimate);
    all_faster = all_faster && row != nullptr && row->verdict == Verdict::faster;
  }
  advice.confirmed = all_faster;
  if (ratios.empty()) return;
  advice.best.least_ratio = std::ranges::min(ratios);
  advice.best.most_ratio = std::ranges::max(ratios);
}

/// Cells that differ only in their launch configuration then share one build.
void compile_in_all_launches(std::vector<Setup>& cells) {
  std::set<std::string> launches;
  for (const Setup& cell : cells) launches.insert(cell.launch);
  for (Setup& cell : cells) {
    if (launches.contains("") || !cell.is_built() || !cell.project.empty()) continue;
    cell.cmake.insert({{"LOCKSTEP_LAUNCH_CONFIGS", join({launches.begin(), launches.end()}, ";")},
                       {"LOCKSTEP_OCCUPANCIES", ""}});
  }
}

class MatrixRun {
 public:
  explicit MatrixRun(const MatrixRequest& request)
      : request_(request), experiment_(request.experiment), specs_(request.cells.size()) {
    for (const Setup& setup : request.cells) matrix_.cells.push_back({setup});
  }

  /// A mistake in the last cell must not wait for the builds of all the others.
  void look_up() {
    for_each_cell(Cell::Status::planned, [&](Cell& cell, std::size_t i) {
      specs_[i] = {launch_of_setup(cell.setup, request_.launch), request_.use,
                   FromSetup{cell.setup, kokkos_of(cell.setup, {request_.launch.may_build})}};
    });
  }

  void build() {
    std::vector<std::pair<Setup, Build>> builds;
    for_each_cell(Cell::Status::planned, [&](Cell& cell, std::size_t i) {
      const auto count = [&](const Build& build) {
        matrix_.builds += build.fresh ? 1 : 0;
        cell.log = build.log;
      };
      Build made;
      try {
        made = resolve(specs_[i], Stage::built).build;
      } catch (const BuildError& error) {
        count(*error.build);
        throw;
      }
      count(made);
      cell.status = Cell::Status::built;
      builds.emplace_back(cell.setup, made);
      std::ranges::copy(unused_option_warnings(cell.setup, made),
                        std::back_inserter(matrix_.notes));
    });
    require_use_of_options(builds);
  }

  void measure() {
    std::vector<Side> sides;
    std::map<std::size_t, Side> by_cell;
    for_each_cell(Cell::Status::built, [&](Cell& cell, std::size_t i) {
      sides.push_back(resolve(specs_[i]));
      cell.fingerprint = sides.back().fingerprint;
      cell.executable = sides.back().executable;
      cell.status = Cell::Status::measured;
      by_cell.emplace(i, sides.back());
      if (!matrix_.reference) matrix_.reference = i;
    });
    if (sides.size() == 1 && can_be_run(sides.front()))
      matrix_.reference_run =
          run_beside_itself(with_layouts(sides.front(), experiment_.selection), experiment_);
    if (sides.size() < 2) return;

    const std::vector<SideComparison> all = compare_sides(sides, experiment_);
    matrix_.reference_run = all.front().old_run;
    matrix_.seconds = all.front().comparison.seconds;
    auto next = all.begin();
    for (const auto& [cell, side] : by_cell) {
      if (cell != matrix_.reference) matrix_.cells[cell].comparison = (next++)->comparison;
    }
    if (!matrix_.reference_run.cases.empty()) add_advice(matrix_, by_cell, experiment_);
  }

  Matrix finish() {
    for (Cell& cell : matrix_.cells) {
      if (!cell.comparison) continue;
      cell.comparison->old_side.name = matrix_.cells[matrix_.reference.value()].setup.name;
      cell.comparison->new_side.name = cell.setup.name;
    }
    return std::move(matrix_);
  }

 private:
  /// Bad usage ends the whole run. Any other fault is one cell's.
  void for_each_cell(Cell::Status status, const std::function<void(Cell&, std::size_t)>& action) {
    for (std::size_t i = 0; i < matrix_.cells.size(); ++i) {
      Cell& cell = matrix_.cells[i];
      if (cell.status != status) continue;
      try {
        action(cell, i);
      } catch (const Error& error) {
        if (error.code() == ExitCode::usage) throw;
        cell.status =
            error.code() == ExitCode::absent ? Cell::Status::skipped : Cell::Status::failed;
        cell.reason = error.full_text();
      }
    }
  }

  const MatrixRequest& request_;
  const Experiment& experiment_;
  Matrix matrix_;
  std::vector<SideSpec> specs_;
};

}  // namespace

void add_advice(Matrix& matrix, const std::map<std::size_t, Side>& sides,
                const Experiment& experiment) {
  if (std::ranges::none_of(matrix.cells.front().setup.axes,
                           [](const auto& axis) { return axis.first.starts_with("env."); })) {
    return;
  }
  matrix.advice = stats::advise(matrix, experiment.rules);

  std::map<std::size_t, std::vector<std::string>> won;
  for (Advice& advice : matrix.advice) {
    advice.exports = export_lines(matrix.cells[advice.best.cell]);
    if (advice.best.cell == matrix.reference) continue;
    std::ranges::copy(cases_of(advice), std::back_inserter(won[advice.best.cell]));
  }
  Experiment again = experiment;
  again.method.trust_settings = true;  // The whole matrix has been vetted.
  again.method.survey_network = false;
  again.method.budget_may_grow = false;
  again.method.budget /= static_cast<double>(std::max<std::size_t>(won.size(), 1));
  for (const auto& [cell, names] : won) {
    announce("confirming " + matrix.cells[cell].setup.name);
    const Comparison fresh = compare_sides(sides.at(matrix.reference.value()), sides.at(cell),
                                           again, {names, static_cast<int>(won.size()), false});
    matrix.seconds += fresh.seconds;
    for (Advice& advice : matrix.advice) {
      if (advice.best.cell == cell) confirm(advice, fresh);
    }
  }
}

Matrix run_matrix(MatrixRequest request) {
  compile_in_all_launches(request.cells);
  MatrixRun run(request);
  if (request.last_stage >= MatrixStage::build) {
    run.look_up();
    run.build();
  }
  if (request.last_stage == MatrixStage::measure) run.measure();
  return run.finish();
}

}  // namespace lockstep
