#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "measure/selection.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

Answer list_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  std::vector<std::string> names;
  if (names_results(options)) {
    for (const ReportedCase& each : results_in(options.workers.front(), settings).cases) {
      names.push_back(each.name);
    }
  } else {
    names = select_cases({introduce(only_side(options, noun_for(options)), settings)}, settings);
  }
  return {ExitCode::pass, join(names, "\n") + "\n", case_list_to_json(names)};
}

}  // namespace lockstep::cli
