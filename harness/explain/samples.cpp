#include "explain/samples.hpp"

#include "base/text.hpp"

namespace lockstep::explain {

RankProfile read_profile(int rank, double counted_steps, const std::string& text) {
  RankProfile profile{rank, counted_steps};
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() != 10) {
      add_tally(profile.tallies, line);
      continue;
    }
    const auto words = [&](std::size_t field) { return fields[field].substr(1); };
    profile.samples.push_back({std::stoi(fields[1]),
                               1e-9 * std::stod(fields[2]),
                               {words(4), words(5), std::stoull(fields[3])},
                               {words(6), words(7)},
                               words(8),
                               readable_name(words(9))});
  }
  return profile;
}

std::optional<Tallies> tallies_a_step(const LaunchProfile& launch) {
  Tallies all;
  for (const RankProfile& rank : launch.ranks) {
    if (rank.counted_steps <= 0) return std::nullopt;
    const double steps = rank.counted_steps * static_cast<double>(launch.ranks.size());
    for (const auto& [name, tally] : rank.tallies) {
      Tally& sum = all[name];
      sum = {sum.seconds + tally.seconds / steps, sum.count + tally.count / steps,
             sum.bytes + tally.bytes / steps};
    }
  }
  return all;
}

}  // namespace lockstep::explain
