#pragma once

#include <string>

#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "model/comparison.hpp"
#include "model/matrix.hpp"
#include "report/terminal.hpp"

namespace lockstep::cli {

struct Context {
  Options options;
  Settings settings;
  Terminal terminal;
};

/// What a command has to say. The caller prints and saves it.
struct Answer {
  ExitCode code;
  std::string text;
  std::string json;
  Headline headline{};
  bool is_saved = false;       ///< Its JSON is an earlier command's.
  bool likely_slower = false;  ///< Then no option makes an undecided answer a pass or a skip.
};

Answer list_command(const Context& context);
Answer run_command(const Context& context);
Answer compare_command(const Context& context);
Answer diff_command(const Context& context);
Answer record_command(const Context& context);
Answer check_command(const Context& context);
Answer resources_command(const Context& context);
Answer matrix_command(const Context& context);
Answer bisect_command(const Context& context);
Answer report_command(const Context& context);
Answer history_command(const Context& context);
Answer doctor_command(const Context& context);
Answer cache_command(const Context& context);

/// The selected cases of a file, or of a folder of runs.
Reported results_in(const std::string& path, const Settings& settings);

/// With the rules' waivers applied.
Answer answer_with(Comparison comparison, const Context& context);
Answer answer_with(Matrix matrix, const Context& context);

}  // namespace lockstep::cli
