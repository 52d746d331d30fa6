#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/running.hpp"
#include "measure/selection.hpp"
#include "report/table.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {
namespace {

std::string table_of_costs(const std::vector<std::string>& names,
                           const std::map<std::string, double>& costs, const Terminal& terminal) {
  Table table("<>", {"case", "seconds for a verdict"});
  double sum = 0;
  for (const std::string& name : names) {
    const auto cost = costs.find(name);
    table.add({name, cost == costs.end() ? "-" : fmt::format("{:.1f}", cost->second)});
    if (cost != costs.end()) sum += cost->second;
  }
  return table.render(terminal) +
         fmt::format("\nA comparison of all takes {:.0f} s or more.\n", sum);
}

}  // namespace

CommandResult list_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  std::vector<std::string> names;
  if (options.with_costs && (names_results(options) || !options.setup.command.empty())) {
    throw Error(ExitCode::usage, "--cost is for workers, whose cases can be run one by one");
  }
  if (names_results(options)) {
    for (const ReportedCase& each : results_in(options.workers.front(), settings).cases) {
      names.push_back(each.name);
    }
  } else {
    const Side side = only_side(options, noun_for(options));
    const ProbedSide probed =
        options.with_costs ? probe(side, settings) : introduce(side, settings);
    names = select_cases({probed}, settings);
    if (options.with_costs) {
      const std::map<std::string, double> costs = costs_of(probed, names, settings);
      return {ExitCode::pass, table_of_costs(names, costs, terminal),
              case_list_to_json(names, costs)};
    }
  }
  return {ExitCode::pass, join(names, "\n") + "\n", case_list_to_json(names, {})};
}

}  // namespace lockstep::cli
