#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {

void add_stragglers(Section& section, const std::vector<const SideSeries*>& cases,
                    const Hosts& hosts, const std::string& side) {
  std::map<std::vector<int>, std::vector<double>> lags;
  for (const SideSeries* series : cases) {
    if (!series->spread || series->spread->stragglers.empty()) continue;
    lags[series->spread->stragglers].push_back(series->spread->slowest / series->spread->median);
  }
  for (const auto& [ranks, factors] : lags) {
    section.add(Paragraph{fmt::format(
        "Straggling{}: {}, in {}, by up to {:.1f} times the median rank's time.", side,
        name_ranks(ranks, hosts), counted(factors.size(), "case"), std::ranges::max(factors))});
  }
}

std::string describe_memory(const Comparison& comparison) {
  const MemoryChange& memory = comparison.memory;
  if (memory.old_peak == 0) return "the peak memory of a side is not known.";
  const bool several = memory.new_bytes.size() > 1;
  return fmt::format(
      "the peak memory{} went from {} to {} ({}){}.",
      several ? " of " + name_ranks({memory.rank}, comparison.new_side.hosts) : "",
      format_bytes(memory.old_peak), format_bytes(memory.new_peak),
      format_change(memory.new_peak / memory.old_peak),
      memory.has_verdict(Verdict::undecided) ? ", but not past its limit in every round" : "");
}

}  // namespace lockstep::report
