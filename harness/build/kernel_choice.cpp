#include "build/kernel_choice.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace lockstep {
namespace {

struct Entry {
  std::string kernel;
  std::string name;
};

std::vector<Entry> parse_listing(const std::string& listing) {
  std::vector<Entry> entries;
  for (const std::string& line : split(listing, '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (line.starts_with('#') || words.size() != 2) continue;
    if (!words[1].ends_with("bytes:")) {
      entries.push_back({words[0], words[1]});
      continue;
    }
    for (int bytes = 1; bytes <= 4 << 20; bytes *= 2) {
      entries.push_back({words[0], words[1] + std::to_string(bytes)});
    }
  }
  return entries;
}

/// The build decides which configurations there are. These stand in for them: one of each form, and
/// every run of digits and x that the filter spells out.
std::set<std::string> likely_configurations(std::string filter) {
  std::ranges::replace_if(
      filter, [](char c) { return c != 'x' && (c < '0' || c > '9'); }, ' ');
  std::vector<std::string> words = split(filter, ' ');
  words.insert(words.end(), {"default", "chosen", "1024x1", "256x3", "50"});
  std::set<std::string> configurations;
  for (const std::string& bounds : words) {
    if (bounds.find_first_not_of("0123456789") == std::string::npos || bounds == "x") continue;
    configurations.insert(bounds);
    for (const std::string& percent : words) {
      if (percent.size() <= 3) configurations.insert(bounds + "/occupancy:" += percent);
    }
  }
  return configurations;
}

std::vector<std::string> unless_all(const std::set<std::string>& chosen,
                                    const std::vector<Entry>& entries) {
  const bool all = std::ranges::all_of(
      entries, [&](const Entry& entry) { return chosen.contains(entry.kernel); });
  return all ? std::vector<std::string>() : std::vector(chosen.begin(), chosen.end());
}

}  // namespace

std::vector<std::string> kernels_for_cases(const std::string& listing, const std::string& filter,
                                           const std::function<bool(const std::string&)>& selects) {
  const std::vector<Entry> entries = parse_listing(listing);
  const std::set<std::string> configurations = likely_configurations(filter);
  std::set<std::string> chosen;
  for (const Entry& entry : entries) {
    const auto selects_with = [&](const std::string& end) { return selects(entry.name + end); };
    if (entry.name.ends_with("bounds:") ? std::ranges::any_of(configurations, selects_with)
                                        : selects(entry.name)) {
      chosen.insert(entry.kernel);
    }
  }
  return unless_all(chosen, entries);
}

std::vector<std::string> kernels_for_resources(const std::string& listing,
                                               const std::string& filter) {
  if (filter.starts_with('-')) return {};
  const std::vector<Entry> entries = parse_listing(listing);
  std::set<std::string> chosen;
  for (const std::string& alternative : split(lower_case(filter), '|')) {
    bool names_a_folder = false;
    for (const Entry& entry : entries) {
      if (alternative.find(entry.name.substr(0, entry.name.find('/'))) == std::string::npos)
        continue;
      names_a_folder = true;
      chosen.insert(entry.kernel);
    }
    if (!names_a_folder) return {};
  }
  return unless_all(chosen, entries);
}

}  // namespace lockstep
