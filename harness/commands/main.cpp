#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <span>

#include "base/secrets.hpp"
#include "commands/command_line.hpp"
#include "report/console.hpp"
#include "report/progress.hpp"
#include "results/result_json.hpp"

namespace lockstep::cli {
namespace {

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

CommandResult answer_to(const Invocation& invocation) {
  Progress progress;
  Context context{invocation.options, settings_from(invocation.options), Terminal::of(stdout)};
  context.settings.progress = [&](const std::string& line, bool lasting) {
    progress.show(line, lasting);
  };
  try {
    return invocation.command(context);
  } catch (const fs::filesystem_error& error) {
    throw Error(ExitCode::failed,
                "cannot use " + error.path1().string() + ": " + error.code().message(),
                "Check the path, its permissions and the free space.");
  }
}

/// Nothing if the user only asked for help.
std::optional<std::pair<Invocation, Outputs>> read_command_line(std::span<char*> arguments) {
  learn_secrets_of_environment();
  for (const char* word : arguments) learn_secrets_in(word);
  try {
    const auto invocation =
        parse_command_line(static_cast<int>(arguments.size()), arguments.data());
    if (!invocation) return std::nullopt;
    learn_secrets_of(invocation->options);
    return std::pair(*invocation, Outputs(invocation->options));
  } catch (const Error&) {
    set_earlier_reports_aside(arguments);
    throw;
  }
}

int run(const Invocation& invocation, const Outputs& outputs, std::span<char*> arguments) {
  const Options& options = invocation.options;
  outputs.remove_earlier();
  const auto save = [&](const CommandResult& answer) {
    if (outputs.empty()) return;
    outputs.write(answer.is_saved ? answer.json
                                  : with_headline(answer.json, answer.headline,
                                                  provenance_of(arguments, options)));
  };
  CommandResult answer{};
  try {
    answer = answer_to(invocation);
  } catch (const Error& error) {
    save({error.code(), "", error_to_json(error)});
    throw;
  }
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe must cost neither the file nor the exit code.
  try {
    print_report(answer.text);
  } catch (const Error&) {
    save(answer);
    throw;
  }
  save(answer);
  if (options.git_bisect) return for_git_bisect(answer.code, true);
  return answer.code == ExitCode::undecided && !answer.likely_slower
             ? options.undecided_exit_code
             : static_cast<int>(answer.code);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  using namespace lockstep;
  try {
    catch_interrupts();
    cli::allow_many_sockets();
    const auto read = cli::read_command_line(std::span(argv, argc));
    return read ? cli::run(read->first, read->second, std::span(argv, argc)) : 0;
  } catch (const Interrupted& interruption) {
    std::fputs("lockstep: interrupted; the workers have been ended\n", stderr);
    die_of(interruption);
  } catch (const Error& error) {
    print_to(stderr, "lockstep: " + error.full_text() + "\n");
    return cli::code_of_error(error.code(), std::span(argv, argc));
  } catch (const std::exception& error) {
    print_to(stderr, std::string("lockstep: ") + error.what() + "\n");
    return cli::code_of_error(ExitCode::failed, std::span(argv, argc));
  }
}
