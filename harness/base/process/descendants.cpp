#include "base/process/descendants.hpp"

#include <map>
#include <sstream>

namespace lockstep {

std::vector<int> numbered_entries(const fs::path& folder) {
  std::vector<int> numbers;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    int number = 0;
    if (std::istringstream(entry->path().filename()) >> number) numbers.push_back(number);
  }
  return numbers;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t pid : numbered_entries("/proc")) {
    const std::string stat = read_file("/proc/" + std::to_string(pid) + "/stat").value_or(")");
    std::istringstream after_name(stat.substr(stat.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (after_name >> state >> parent) children.emplace(parent, pid);
  }
  std::vector<pid_t> found = {ancestor};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [begin, end] = children.equal_range(found[i]);
    for (auto child = begin; child != end; ++child) found.push_back(child->second);
  }
  return {found.begin() + 1, found.end()};
}

}  // namespace lockstep
