#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace lockstep {

/// These are the command's exit codes. They are part of the public contract.
enum class ExitCode { pass = 0, slower = 1, usage = 2, undecided = 3, failed = 4, absent = 77 };

/// This is a fault for the user to read: its cause, and what to do about it.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& cause, std::string next_step = {})
      : std::runtime_error(cause), code_(code), next_step_(std::move(next_step)) {}

  ExitCode code() const { return code_; }
  const std::string& next_step() const { return next_step_; }
  std::string full_text() const {
    return next_step_.empty() ? what() : what() + ("\n" + next_step_);
  }

 private:
  ExitCode code_;
  std::string next_step_;
};

}  // namespace lockstep
