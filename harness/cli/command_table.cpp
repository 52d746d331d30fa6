#include "cli/command_table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/installation.hpp"

namespace lockstep::commands {
namespace {

/// From 2.5 on, CLI11 wraps a footer as a paragraph, which would break the examples in it.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    return Formatter::make_help(app, name, mode) + app->get_footer() + "\n";
  }
};

struct CommandRow {
  const char* name;
  const char* summary;
  std::vector<const char*> examples;
  MakeCommand* make;
};

std::vector<CommandRow> command_rows() {
  return {
      {"init",
       "Set up the gates of a CMake project: rules, CTest lines and a CI workflow",
       {"build --time 5m", "--target bench --ci gitlab --dry-run"},
       init_command},
      {"list", "List a worker's cases", {"lockstep-kernels --large", "osu_bw.txt"}, list_command},
      {"run",
       "Measure one worker",
       {"lockstep-kernels --filter tersoff --launcher 'mpirun -n 2'",
        "--command './app in.txt' --figure kernels"},
       run_command},
      {"compare",
       "Compare two workers or programs, old then new, live",
       {"old/lockstep-kernels new/lockstep-kernels --threshold 1%",
        "--commands 'old/lmp -in in.si' 'new/lmp -in in.si'"},
       compare_command},
      {"explain",
       "Compare, and say where the time went whatever the verdict",
       {"old/bench new/bench --filter force",
        "--kokkos old/kokkos new/kokkos --filter primitives/launch"},
       explain_command},
      {"diff",
       "Compare the results of other tools: Google Benchmark, OSU, LAMMPS, CSV and more",
       {"old/osu_latency.txt new/osu_latency.txt", "runs-before/ runs-after/ --threshold 3%"},
       diff_command},
      {"record",
       "Accept a worker as this machine's baseline",
       {"lockstep-kernels --reason 'Kokkos 4.7'", "osu_latency.txt --label cluster"},
       record_command},
      {"check",
       "Compare a worker with its baseline, or with a git commit",
       {"lockstep-kernels --against origin/main",
        "--command './app in.txt' --against HEAD~ --build make"},
       check_command},
      {"resources",
       "Show the registers, spills and occupancy of a worker's GPU kernels; needs no GPU",
       {"build/cuda/bin/lockstep-kernels --filter Tersoff"},
       resources_command},
      {"matrix",
       "Build and compare many Kokkos versions, compilers and settings",
       {"plan.toml --filter primitives/"},
       matrix_command},
      {"bisect",
       "Find the commit or environment that made it slower",
       {"--kokkos ~/kokkos --good 4.5.01 --bad 4.6.00 --filter atomic",
        "--repo . --good v1 --bad v2 --build make --command './app in.txt'"},
       bisect_command},
      {"report",
       "Make a page or another report from a saved answer; Markdown by default",
       {"verdict.json --html verdict.html", "verdict.json --junit junit.xml --csv cases.csv"},
       report_command},
      {"history",
       "Find the steps and the slow drift in an archive of runs",
       {"--add nightly-results/ --html history.html", "--add osu_latency.txt --commit v1.2"},
       history_command},
      {"doctor",
       "Tell how small a slowdown this machine can detect, and what to fix",
       {"build/bench --budget 30s", "--launcher 'mpirun -n 2'"},
       doctor_command},
      {"cache", "List or prune the cached builds", {"prune --older-than 7d"}, cache_command}};
}

std::vector<std::string> inputs_of(const CLI::App& app) {
  std::vector<std::string> inputs;
  for (const CLI::Option* option : app.get_options()) {
    const auto is_named = [&](const char* flag) { return option->check_name(flag); };
    constexpr std::array input_flags = {"--rules", "--add", "--state", "--environments"};
    if (!option->get_positional() && std::ranges::none_of(input_flags, is_named)) continue;
    inputs.append_range(option->results());
  }
  return inputs;
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<char*> arguments) {
  auto owned = std::make_unique<CLI::App>(
      "Lockstep tells whether a change made a Kokkos or MPI code slower.", "lockstep");
  CLI::App& app = *owned;
  app.set_version_flag("--version", std::string("lockstep ") + installation::version);
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<HelpFormatter>());

  std::map<const CLI::App*, std::unique_ptr<Subcommand>> all;
  std::string examples = "Examples:\n";
  for (const CommandRow& each : command_rows()) {
    CLI::App& sub = *app.add_subcommand(each.name, each.summary);
    std::string footer;
    for (const char* example : each.examples) {
      footer.append(footer.empty() ? "Example: " : "\n     or: ").append("lockstep ");
      footer.append(each.name).append(" ").append(example);
    }
    sub.footer(footer);
    examples.append("  lockstep ").append(each.name).append(" ").append(each.examples[0]) += "\n";
    all[&sub] = each.make(sub);
  }

  app.footer(examples +
             "\nExit codes: 0 nothing is slower, 1 slower, 2 bad usage or input, 3 undecided,\n"
             "4 the measurement failed, 77 no baseline, or no GPU.");

  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    // The value after an unknown flag is taken for one positional too many, which hides the cause.
    const std::vector<std::string> unknown = app.remaining(true);
    const bool has_unknown_flag = !unknown.empty() && unknown.front().starts_with("--");
    throw Error(
        ExitCode::usage,
        has_unknown_flag ? "there is no flag " + unknown.front() + " here" : error.what(),
        "See lockstep " + (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help.");
  }
  if (app.get_subcommands().empty())
    throw Error(ExitCode::usage, "no command was given", app.help());
  const CLI::App* chosen = app.get_subcommands().front();
  return Invocation{std::move(owned), std::move(all.at(chosen)), inputs_of(*chosen)};
}

}  // namespace lockstep::commands
