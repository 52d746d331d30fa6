#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process/interrupt.hpp"
#include "base/text.hpp"

namespace lockstep {

struct Command {
  std::vector<std::string> arguments;
  Environment environment{};         ///< It comes on top of this process's.
  fs::path directory{};              ///< It is empty for this process's.
  std::vector<std::string> unset{};  ///< It does not get these variables of this process.

  /// It is a tool such as git or ninja, and not a program that is measured. A tool has no time
  /// limit, so it gets no terminal to prompt on. Lockstep parses its output, so none is dropped.
  bool is_tool = false;
};

/// Gives the arguments that run a user's line of shell. A pipe fails if any of its parts does,
/// which not every sh can be told. One that ends because its reader has had enough has not failed.
inline std::vector<std::string> in_shell(const std::string& line) {
  if (!line.contains('|')) return {"sh", "-c", line};
  return {"bash", "-o", "pipefail", "-c", "trap '[ $? != 141 ] || exit 0' EXIT; " + line};
}

/// Gives the entries of a folder under /proc that are numbers.
std::vector<int> numbered_entries(const fs::path& folder);

/// Parents come before their children.
std::vector<pid_t> descendants_of(pid_t ancestor);

struct Ending {
  int status = 0;  ///< It is as waitpid gives it.
  Seconds wall{0};
  Seconds cpu{0};          ///< It covers all its processes on this host.
  bool left_work = false;  ///< It ended while a job of its own ran on. A daemon is none.
  bool output_cut = false;
};

/// Each time a command's output has grown past this, what there is of it is dropped.
inline constexpr int max_output_mebibytes = 64;

/// This is the whole life of a forked process that stands between Lockstep and a command.
///
/// It runs the command with its output going to `output`. When the command ends, or the other end
/// of `link` closes, it ends every descendant, and writes the command's Ending to `link`.
/// The link closes however Lockstep dies, so even SIGKILL leaves no process behind.
[[noreturn]] void guard(const Command& command, int link, int output) noexcept;

/// This is a running command. Neither it nor anything that it starts outlives this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Readable once the command has ended.
  int fd() const { return link_.get(); }

  /// It gives false if the command still runs at the deadline.
  bool wait(Clock::time_point deadline = Clock::time_point::max());

  bool succeeded() const { return ending_ && ending_->status == 0; }

  /// It gives nothing until `wait` has seen it end.
  const std::optional<Ending>& ending() const { return ending_; }

  /// Gives the process that all of the command's descend from.
  int guardian() const { return guardian_; }

  /// "exited with code 1", "was killed by signal 11 (Segmentation fault)"
  std::string describe_end() const;

  /// Gives standard output and error so far, interleaved, but only their last `most` bytes.
  std::string output(std::int64_t most = 1 << 20) const;

 private:
  Descriptor output_;
  Descriptor link_;
  int guardian_ = -1;
  std::optional<Ending> ending_;
};

struct Outcome {
  bool succeeded;
  std::string output;
};

/// Runs a tool; see Command::is_tool.
Outcome run_to_end(Command command);

}  // namespace lockstep
