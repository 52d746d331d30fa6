#pragma once

#include <string>

#include "commands/options.hpp"
#include "commands/outputs.hpp"
#include "report/terminal.hpp"
#include "results/comparison.hpp"
#include "results/matrix.hpp"

namespace lockstep::cli {

struct Context {
  Options options;
  Settings settings;
  Terminal terminal;
};

/// What a command has to say. The caller prints and saves it.
struct CommandResult {
  ExitCode code;
  std::string text;
  std::string json;
  Headline headline{};
  bool is_saved = false;       ///< Its JSON is an earlier command's.
  bool likely_slower = false;  ///< Then no option makes an undecided answer a pass or a skip.
};

CommandResult list_command(const Context& context);
CommandResult run_command(const Context& context);
CommandResult compare_command(const Context& context);
CommandResult diff_command(const Context& context);
CommandResult record_command(const Context& context);
CommandResult check_command(const Context& context);
CommandResult resources_command(const Context& context);
CommandResult matrix_command(const Context& context);
CommandResult bisect_command(const Context& context);
CommandResult report_command(const Context& context);
CommandResult history_command(const Context& context);
CommandResult doctor_command(const Context& context);
CommandResult cache_command(const Context& context);

/// The selected cases of a file, or of a folder of runs.
Reported results_in(const std::string& path, const Settings& settings);

/// With the rules' waivers applied.
CommandResult answer_with(Comparison comparison, const Context& context);
CommandResult answer_with(Matrix matrix, const Context& context);

}  // namespace lockstep::cli
