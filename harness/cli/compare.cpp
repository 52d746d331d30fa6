#include "workflows/compare.hpp"

#include "cli/commands.hpp"
#include "formats/result_json.hpp"
#include "report/comparison.hpp"
#include "workflows/resources_only.hpp"

namespace lockstep::cli {

Answer answer_with(const Comparison& comparison, const Terminal& terminal) {
  return {exit_code(overall_verdict(comparison)), render(comparison, terminal),
          comparison_to_json(comparison)};
}

Answer compare_command(const Context& context) {
  const auto& [options, settings, terminal] = context;
  const Side old_side = side_from(options, "the old side", options.workers.at(0), options.a);
  const Side new_side = side_from(options, "the new side", options.workers.at(1), options.b);
  if (options.resources_only) {
    return answer_with(compare_resources(old_side, new_side, settings), terminal);
  }
  const ProbedSide old_probed = probe(old_side, settings);
  return answer_with(compare(old_probed, probe(new_side, settings), settings).comparison, terminal);
}

}  // namespace lockstep::cli
