#include "commands/command_line.hpp"

#include "base/installation.hpp"
#include "commands/flags.hpp"

namespace lockstep::cli {
namespace {

using Flags = void (*)(CLI::App&, Options&);

struct Subcommand {
  const char* name;
  const char* summary;
  std::vector<const char*> examples;
  std::vector<Flags> flags;
  CommandResult (*command)(const Context&);
};

std::vector<Subcommand> subcommands() {
  return {
      {"list",
       "List a worker's cases",
       {"lockstep-kernels --large", "osu_bw.txt"},
       {any_side, launch_flags, cost_flags, rules_flags},
       list_command},
      {"run",
       "Measure one worker",
       {"lockstep-kernels --filter tersoff --launcher 'mpirun -n 2'",
        "--command './app in.txt' --figure kernels"},
       {worker_or_command, timing_flags, network_flags, keeping_flags, rules_flags, report_flags},
       run_command},
      {"compare",
       "Compare two workers or programs, old then new, live",
       {"old/lockstep-kernels new/lockstep-kernels --threshold 1%",
        "--commands 'old/lmp -in in.si' 'new/lmp -in in.si'"},
       {two_workers, timing_flags, network_flags, gate_flags, verdict_flags, memory_flags,
        pair_flags, cluster_flags, project_flags, own_project_flags, kokkos_pair_flags,
        command_flags, command_pair_flags, rules_flags, report_flags},
       compare_command},
      {"diff",
       "Compare existing results: OSU, IMB, nccl-tests, LAMMPS, Google Benchmark, CSV",
       {"old/osu_latency.txt new/osu_latency.txt", "runs-before/ runs-after/ --threshold 3%"},
       {result_pair, threshold_flags, noise_flags, reading_flags, rules_flags, report_flags},
       diff_command},
      {"record",
       "Accept a worker as this machine's baseline",
       {"lockstep-kernels --reason 'Kokkos 4.7'", "osu_latency.txt --label cluster"},
       {any_side, timing_flags, network_flags, gate_flags, baseline_flags, record_flags,
        rules_flags},
       record_command},
      {"check",
       "Compare a worker with its baseline, or with a git commit",
       {"lockstep-kernels --against origin/main",
        "--command './app in.txt' --against HEAD~ --build make"},
       {any_side, noise_flags, timing_flags, network_flags, gate_flags, verdict_flags, memory_flags,
        pair_flags, cluster_flags, baseline_flags, check_flags, keeping_flags, rules_flags,
        report_flags},
       check_command},
      {"resources",
       "Show the registers, spills and occupancy of a worker's GPU kernels; needs no GPU",
       {"build/cuda/bin/lockstep-kernels --filter Tersoff"},
       {one_worker, report_flags},
       resources_command},
      {"matrix",
       "Build and compare many Kokkos versions, compilers and settings",
       {"plan.toml --filter primitives/"},
       {plan, timing_flags, network_flags, gate_flags, verdict_flags, memory_flags, cluster_flags,
        project_flags, own_project_flags, command_flags, matrix_flags, rules_flags, report_flags},
       matrix_command},
      {"bisect",
       "Find the commit or environment that made it slower",
       {"--kokkos ~/kokkos --good 4.5.01 --bad 4.6.00 --filter atomic",
        "--repo . --good v1 --bad v2 --build make --command './app in.txt'"},
       {timing_flags, gate_flags, verdict_flags, cluster_flags, project_flags, own_project_flags,
        command_flags, bisect_flags, rules_flags, report_flags},
       bisect_command},
      {"report",
       "Make a page or another report from a saved answer; Markdown by default",
       {"verdict.json --html verdict.html", "verdict.json --junit junit.xml --csv cases.csv"},
       {saved_answer, report_flags},
       report_command},
      {"history",
       "Find the steps and the slow drift in a folder of runs",
       {"history --html history.html", "--add osu_latency.txt --commit v1.2"},
       {history_flags, least_change_flags, reading_flags, rules_flags, report_flags},
       history_command},
      {"doctor",
       "Tell how small a slowdown this machine can detect, and what to fix",
       {"build/bench --budget 30s", "--launcher 'mpirun -n 2'"},
       {worker_or_command, timing_flags, least_change_flags, rules_flags},
       doctor_command},
      {"cache",
       "List or prune the cached builds",
       {"prune --older-than 7d"},
       {cache_flags},
       cache_command}};
}

}  // namespace

std::optional<Invocation> parse_command_line(int argc, char** argv) {
  Invocation invocation{};
  CLI::App app("Lockstep tells whether a change made a Kokkos or MPI code slower.", "lockstep");
  app.set_version_flag("--version", std::string("lockstep ") + installation::version);
  app.require_subcommand(0, 1);

  std::string examples = "Examples:\n";
  for (const Subcommand& each : subcommands()) {
    CLI::App& sub = *app.add_subcommand(each.name, each.summary);
    std::string footer;
    for (const char* example : each.examples) {
      footer.append(footer.empty() ? "Example: " : "\n     or: ").append("lockstep ");
      footer.append(each.name).append(" ").append(example);
    }
    sub.footer(footer);
    examples.append("  lockstep ").append(each.name).append(" ").append(each.examples[0]) += "\n";
    common_flags(sub, invocation.options);
    for (const Flags add_flags : each.flags) add_flags(sub, invocation.options);
    sub.callback([&invocation, &sub, command = each.command] {
      invocation.command = command;
      invocation.options.uses_rules = sub.get_option_no_throw("--rules") != nullptr;
    });
  }

  app.footer(examples +
             "\nExit codes: 0 nothing is slower, 1 slower, 2 bad usage or input, 3 undecided,\n"
             "4 the measurement failed, 77 no baseline, or no GPU.");

  try {
    app.parse(argc, argv);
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
  if (invocation.command == nullptr)
    throw Error(ExitCode::usage, "no command was given", app.help());
  return invocation;
}

}  // namespace lockstep::cli
