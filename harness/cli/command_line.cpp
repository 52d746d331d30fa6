#include "cli/command_line.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/process/console.hpp"
#include "base/process/interrupt.hpp"
#include "base/secrets.hpp"
#include "cli/command_table.hpp"
#include "report/report.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

using commands::CommandResult;
using commands::Outputs;
using commands::Subcommand;

/// Each rank of each side takes a socket, and the usual soft limit is 1,024.
void allow_many_sockets() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  constexpr rlim_t enough = 65536;
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, enough));
  ::setrlimit(RLIMIT_NOFILE, &files);
}

/// `git bisect run` takes 125 for a commit to skip, 128 and up as a call to stop, and anything else
/// but 0 for a bad commit. What would be wrong at every commit stops it.
int for_git_bisect(ExitCode code, bool is_verdict) {
  constexpr int skip = 125;
  constexpr int stop = 128;
  if (code == ExitCode::pass || code == ExitCode::slower) return static_cast<int>(code);
  return code == ExitCode::usage || (code == ExitCode::absent && !is_verdict) ? stop : skip;
}

/// It looks for the flag itself, as the error may be that the command line could not be read.
int code_of_error(ExitCode code, std::span<char*> arguments) {
  const bool bisecting = std::ranges::any_of(
      arguments, [](std::string_view word) { return word.starts_with("--git-bisect"); });
  return bisecting ? for_git_bisect(code, false) : static_cast<int>(code);
}

int code_of_result(const CommandResult& result, const Subcommand& command) {
  if (command.git_bisect) return for_git_bisect(result.code, true);
  const bool may_pass = result.code == ExitCode::undecided && passes(result.answer);
  return may_pass ? command.undecided_exit_code : static_cast<int>(result.code);
}

CommandResult result_of(Subcommand& command) {
  const std::shared_ptr<void> at_end(nullptr, [](void*) { remove_builds_with_secrets(); });
  try {
    return command.run();
  } catch (const fs::filesystem_error& error) {
    throw Error(ExitCode::failed,
                "cannot use " + error.path1().string() + ": " + error.code().message(),
                "Check the path, its permissions and the free space.");
  }
}

/// It gives nothing if the user only asked for help.
std::optional<std::pair<commands::Invocation, Outputs>> read_command_line(
    std::span<char*> arguments) {
  learn_secrets_of_environment();
  for (const char* word : arguments) learn_secrets_in(word);
  try {
    auto invocation = commands::parse_command_line(arguments);
    if (!invocation) return std::nullopt;
    Outputs outputs(invocation->command->outputs, invocation->inputs);
    return std::pair(std::move(*invocation), std::move(outputs));
  } catch (const Error&) {
    commands::set_earlier_reports_aside(arguments);
    throw;
  }
}

int run_and_report(Subcommand& command, const Outputs& outputs, std::span<char*> arguments) {
  outputs.remove_earlier();
  const auto save = [&](Answer& answer) {
    if (outputs.empty()) return;
    if (!answer.is_saved) answer.made = commands::provenance_of(arguments);
    outputs.write(answer);
  };
  CommandResult result;
  try {
    result = result_of(command);
  } catch (const Error& error) {
    clear_status();
    result.answer = {Failure{error.full_text()},
                     error.code() == ExitCode::absent ? Verdict::skipped : Verdict::failed};
    if (outputs.were_asked_for()) save(result.answer);
    throw;
  }
  clear_status();
  if (!result.answer.is_saved) conclude(result.answer);
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe must cost neither the file nor the exit code.
  try {
    commands::print_report(
        (result.prints_report ? terminal_report(result.answer, Terminal::of(stdout)) : "") +
        result.last_lines);
  } catch (const Error&) {
    save(result.answer);
    throw;
  }
  save(result.answer);
  return code_of_result(result, command);
}

}  // namespace

int run_command_line(std::span<char*> arguments) {
  try {
    catch_interrupts();
    allow_many_sockets();
    const auto read = read_command_line(arguments);
    return read ? run_and_report(*read->first.command, read->second, arguments) : 0;
  } catch (const Interrupted& interruption) {
    announce("interrupted; the workers have been ended");
    die_of(interruption);
  } catch (const Error& error) {
    announce(error.full_text());
    return code_of_error(error.code(), arguments);
  } catch (const std::exception& error) {
    announce(error.what());
    return code_of_error(ExitCode::failed, arguments);
  }
}

}  // namespace lockstep
