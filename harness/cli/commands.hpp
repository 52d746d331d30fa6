#pragma once

#include <string>

#include "cli/options.hpp"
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
Answer cache_command(const Context& context);

/// The selected cases of a file, or of a folder of runs.
Reported results_in(const std::string& path, const Settings& settings);

Answer answer_with(const Comparison& comparison, const Terminal& terminal);
Answer answer_with(const Matrix& matrix, const Terminal& terminal);

}  // namespace lockstep::cli
