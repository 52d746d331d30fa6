#include "study/matrix_tuning.hpp"

#include <algorithm>
#include <set>

#include "base/process/progress.hpp"
#include "stats/advice.hpp"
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

}  // namespace lockstep
