#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "cli/outputs.hpp"
#include "model/answer.hpp"

namespace lockstep::commands {

/// This holds what a command has to say. The caller prints and saves it.
struct CommandResult {
  Answer answer;
  ExitCode code = ExitCode::pass;
  std::string last_lines{};  ///< They are printed after its report.
  bool prints_report = true;
};

/// Does the same with the rules' waivers applied, and the exit code of its verdict.
CommandResult judged(Comparison comparison, const Rules& rules);
CommandResult judged(Matrix matrix, const Rules& rules);

/// This is one command of lockstep. Its constructor adds its flags to the app, which outlives it.
class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual CommandResult run() = 0;

  OutputFlags outputs;
  int undecided_exit_code = static_cast<int>(ExitCode::undecided);
  bool git_bisect = false;

 protected:
  void add_undecided_flag(CLI::App& app);
  void add_git_bisect_flag(CLI::App& app);
};

using MakeCommand = std::unique_ptr<Subcommand>(CLI::App& app);

MakeCommand init_command, list_command, run_command, compare_command, explain_command, diff_command,
    record_command, check_command, resources_command, matrix_command, bisect_command,
    report_command, history_command, doctor_command, cache_command;

}  // namespace lockstep::commands
