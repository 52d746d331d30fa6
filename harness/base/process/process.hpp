#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "base/process/guardian.hpp"

namespace lockstep {

/// A running command. Neither it nor anything that it starts outlives this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Readable once the command has ended.
  int fd() const { return link_.get(); }

  /// False if the command still runs at the deadline.
  bool wait(Clock::time_point deadline = Clock::time_point::max());

  bool succeeded() const { return ending_ && ending_->status == 0; }

  /// Nothing until `wait` has seen it end.
  const std::optional<Ending>& ending() const { return ending_; }

  /// The process that all of the command's descend from.
  int guardian() const { return guardian_; }

  /// "exited with code 1", "was killed by signal 11 (Segmentation fault)"
  std::string describe_end() const;

  /// Standard output and error so far, interleaved; only their last `most` bytes.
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
