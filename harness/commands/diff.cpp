#include "commands/diffing.hpp"

#include "commands/commands.hpp"
#include "results/readers/read.hpp"

namespace lockstep::cli {

Reported results_in(const std::string& path, const Settings& settings) {
  return selected(readers::read_results(path, settings.figure_hints), settings);
}

CommandResult diff_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const Reported before = results_in(options.workers.at(0), settings);
  return answer_with(diff(before, results_in(options.workers.at(1), settings), settings), context);
}

}  // namespace lockstep::cli
