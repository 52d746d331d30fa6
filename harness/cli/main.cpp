#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <span>

#include "cli/command_line.hpp"
#include "formats/result_json.hpp"
#include "report/progress.hpp"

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

/// Before measuring, so that a mistyped path does not cost the result.
void require_writable(const fs::path& file) {
  const fs::path folder = fs::absolute(file).parent_path();
  if (fs::is_directory(file) || ::access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0) {
    throw Error(ExitCode::usage, "--json cannot write " + file.string(),
                "Name a file in a folder that exists and that you can write to.");
  }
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

Answer answer_to(const Invocation& invocation) {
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

int run(const Invocation& invocation) {
  const Options& options = invocation.options;
  const auto save = [&](const std::string& json) {
    if (!options.json.empty()) write_file_atomically(options.json, json);
  };
  if (!options.json.empty()) require_writable(options.json);
  Answer answer{};
  try {
    answer = answer_to(invocation);
  } catch (const Error& error) {
    save(error_to_json(error));
    throw;
  }
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe must cost neither the file nor the exit code.
  std::fputs(answer.text.c_str(), stdout);
  std::fflush(stdout);
  save(answer.json);
  if (options.git_bisect) return for_git_bisect(answer.code, true);
  return answer.code == ExitCode::undecided ? options.undecided_exit_code
                                            : static_cast<int>(answer.code);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  using namespace lockstep;
  try {
    catch_interrupts();
    cli::allow_many_sockets();
    const auto invocation = cli::parse_command_line(argc, argv);
    return invocation ? cli::run(*invocation) : 0;
  } catch (const Interrupted& interruption) {
    std::fputs("lockstep: interrupted; the workers have been ended\n", stderr);
    die_of(interruption);
  } catch (const Error& error) {
    std::fprintf(stderr, "lockstep: %s\n", error.full_text().c_str());
    return cli::code_of_error(error.code(), std::span(argv, argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lockstep: %s\n", error.what());
    return cli::code_of_error(ExitCode::failed, std::span(argv, argc));
  }
}
