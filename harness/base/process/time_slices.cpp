#include "base/process/time_slices.hpp"

#include <algorithm>
#include <csignal>
#include <numeric>
#include <thread>

#include "base/process/process.hpp"

namespace lockstep {
namespace {

/// The last field is the latest process number given out. The result is empty if the system does
/// not say.
std::string latest_process() {
  const std::string load = read_file("/proc/loadavg").value_or(" 0\n");
  return load.ends_with(" 0\n") ? "" : load.substr(load.rfind(' ') + 1);
}

class SlicedTree {
 public:
  explicit SlicedTree(const Command& command) : command_(&command) {}

  void run_slice(Seconds slice) {
    const Clock::time_point start = Clock::now();
    if (!timed_.process) timed_.process = std::make_unique<Process>(*command_);
    for (const pid_t pid : members_) ::kill(pid, SIGCONT);
    const bool ended = timed_.process->wait(from_now(slice));
    // Parents first, since mpirun passes SIGCONT on to its ranks.
    for (const pid_t pid : ended ? std::vector<pid_t>() : members_) ::kill(pid, SIGSTOP);
    timed_.ran += Clock::now() - start;
    if (!ended) stop_newcomers();
  }

  bool is_done(Seconds timeout) const {
    return timed_.process && (timed_.process->ending() || timed_.ran > timeout);
  }

  TimedProcess take() { return std::move(timed_); }

 private:
  /// Reading all of /proc is slow on a busy host, so it waits until a process was made.
  void stop_newcomers() {
    for (bool found = true; found;) {
      const Clock::time_point start = Clock::now();
      const std::string latest = latest_process();
      if (!latest.empty() && latest == latest_ && !members_.empty()) return;
      latest_ = latest;
      const std::vector<pid_t> known = members_;
      members_ = descendants_of(timed_.process->guardian());
      found = false;
      for (const pid_t pid : members_) {
        if (std::ranges::contains(known, pid)) continue;
        ::kill(pid, SIGSTOP);
        found = true;
      }
      if (found) timed_.ran += Clock::now() - start;  // They ran until now.
      // With none, it has either not begun or just ended.
      found = found || (members_.empty() && !timed_.process->wait(Clock::now()));
    }
  }

  const Command* command_;
  TimedProcess timed_;
  std::vector<pid_t> members_;
  std::string latest_;
};

}  // namespace

TimedProcess run_timed(const Command& command, Seconds timeout) {
  TimedProcess timed{std::make_unique<Process>(command)};
  if (timed.process->wait(from_now(timeout))) timed.ran = timed.process->ending()->wall;
  return timed;
}

std::vector<TimedProcess> run_in_slices(const std::vector<Command>& commands, Seconds timeout,
                                        std::mt19937_64& random, const Slicing& slicing) {
  std::vector<SlicedTree> trees(commands.begin(), commands.end());
  std::vector<std::size_t> order(trees.size());
  std::ranges::iota(order, 0);
  const auto is_done = [&](std::size_t tree) { return trees[tree].is_done(timeout); };
  while (!std::ranges::all_of(order, is_done)) {
    std::ranges::shuffle(order, random);
    for (const std::size_t tree : order) {
      if (!is_done(tree)) {
        trees[tree].run_slice(slicing.slice);
      } else if (slicing.keeps_pace) {
        std::this_thread::sleep_for(slicing.slice);
      }
    }
  }
  std::vector<TimedProcess> all(trees.size());
  std::ranges::transform(trees, all.begin(), &SlicedTree::take);
  return all;
}

}  // namespace lockstep
