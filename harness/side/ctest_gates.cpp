#include "side/ctest_gates.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace lockstep {
namespace {

bool is_timed(const CTestGate& gate) {
  return !std::ranges::contains(gate.flags, "--resources-only");
}

}  // namespace

std::vector<CTestGate> gates_in(const fs::path& build) {
  std::vector<CTestGate> gates;
  if (build.empty()) return gates;
  // LockstepGate.cmake writes a file for each gate, with one word on a line.
  for (const fs::path& file : folder_entries(build / "CMakeFiles/lockstep-gates")) {
    const std::vector<std::string> words = split(read_file(file).value_or(""), '\n');
    if (words.size() < 3 || std::ranges::contains(gates, words[0], &CTestGate::name)) continue;
    const fs::path directory = words[1];
    gates.push_back({words[0],
                     directory,
                     fs::weakly_canonical(directory / words[2]),
                     {words.begin() + 3, words.end()}});
  }
  std::ranges::sort(gates, {}, &CTestGate::name);
  return gates;
}

GatePairs pair_gates(std::vector<CTestGate> old_gates, std::vector<CTestGate> todays,
                     const std::map<std::string, std::string>& dropped) {
  GatePairs pairs;
  const auto pair_by = [&](const auto& are_alike) {
    std::erase_if(todays, [&](const CTestGate& today) {
      const auto old = std::ranges::find_if(old_gates, [&](const CTestGate& each) {
        return is_timed(each) == is_timed(today) && are_alike(each, today);
      });
      if (old == old_gates.end()) return false;
      pairs.old_gates.emplace(today.name, *old);
      old_gates.erase(old);
      return true;
    });
  };
  pair_by([](const CTestGate& old, const CTestGate& today) { return old.name == today.name; });
  pair_by([&](const CTestGate& old, const CTestGate& today) {
    return !dropped.contains(old.name) && old.worker.filename() == today.worker.filename();
  });
  if (old_gates.size() == 1 && todays.size() == 1)
    pair_by([&](const CTestGate& old, const CTestGate&) { return !dropped.contains(old.name); });
  pairs.lost = std::move(old_gates);
  return pairs;
}

}  // namespace lockstep
