#include "commands/flags.hpp"

namespace lockstep::cli {
namespace {

void add_side_flags(CLI::App& app, SideOptions& side, const std::string& prefix,
                    const std::string& whom) {
  app.add_option("--" + prefix + "launcher", side.launcher, "Start " + whom + " with this command")
      ->type_name("'CMD'");
  app.add_option("--" + prefix + "env", side.settings,
                 "Set a variable for " + whom + "; repeatable")
      ->type_name("K=V")
      ->allow_extra_args(false);
}

}  // namespace

void common_flags(CLI::App& app, Options& o) {
  app.add_option("--filter", o.filter, "Only the names that match; -REGEX for those that do not")
      ->type_name("REGEX");
  app.add_option("--json", o.outputs["json"], "Also write the answer to this file")
      ->type_name("FILE");
}

void report_flags(CLI::App& app, Options& o) {
  const auto add = [&](const std::string& kind, const char* help) {
    app.add_option("--" + kind, o.outputs[kind], help)->type_name("FILE")->group("Reports");
  };
  add("html", "One page that needs nothing else");
  add("markdown", "For a pull request or a bug report");
  add("junit", "JUnit XML");
  add("csv", "A row for each case");
  add("benchmark-json", "The new side, as Google Benchmark's JSON");
  add("old-benchmark-json", "The old side, likewise");
  app.add_flag("--cdash", o.cdash, "Print measurements for CTest to pass on to CDash")
      ->group("Reports");
}

void saved_answer(CLI::App& app, Options& o) {
  app.add_option("ANSWER", o.workers, "A file that --json wrote")->required()->expected(1);
  app.remove_option(app.get_option("--filter"));
  app.remove_option(app.get_option("--json"));
}

void rules_flags(CLI::App& app, Options& o) {
  app.add_option("--rules", o.rules,
                 "Thresholds, exclusions and waivers [lockstep.toml, if it is here]")
      ->type_name("FILE");
}

void keeping_flags(CLI::App& app, Options& o) {
  app.add_option("--history", o.history,
                 "Add the run to this folder, and learn the machine's drift from it")
      ->type_name("DIR");
  if (app.get_option_no_throw("--label") != nullptr) return;
  app.add_option("--label", o.label, "Tells apart histories of one machine")
      ->type_name("NAME")
      ->needs("--history");
}

void history_flags(CLI::App& app, Options& o) {
  app.add_option("DIR", o.history, "The folder of runs [history]");
  app.add_option("--label", o.label, "Only the runs with this label; or the label of one to add")
      ->type_name("NAME");
  app.add_option("--add", o.results_to_add, "Add a file or folder of results as one run")
      ->type_name("RESULTS");
  app.add_option("--commit", o.commit, "That those come from [HEAD]")
      ->type_name("REF")
      ->needs("--add");
}

void least_change_flags(CLI::App& app, Options& o) {
  app.add_option("--threshold", o.threshold, "Least change that counts [2%; 5% for messages]")
      ->type_name("PERCENT");
}

void launch_flags(CLI::App& app, Options& o) {
  app.add_flag("--large", o.large, "Include the large cases");
  add_side_flags(app, o.both, "", "the ranks");
  app.add_option("--timeout", o.timeout,
                 "Longest wait for a worker's answer [60s], or a command's end [10m]")
      ->type_name("TIME");
  app.add_option("--listen", o.listen, "This host's address for ranks on other hosts")
      ->type_name("IPV4");
}

void cost_flags(CLI::App& app, Options& o) {
  app.add_flag("--cost", o.with_costs, "Run each case once, and show what a verdict on it takes");
}

void timing_flags(CLI::App& app, Options& o) {
  launch_flags(app, o);
  app.add_option("--budget", o.budget,
                 "Stop measuring after this long [60s, or what a long suite needs]")
      ->type_name("TIME");
  app.add_flag("--as-built", o.as_built,
               "Measure the executables as they are, not over placements");
  app.add_flag("--cold-cache", o.cold_cache, "Flush the GPU's L2 cache before each iteration");
  app.add_flag("--keep-throttled", o.keep_throttled,
               "Keep the turns in which the GPU is throttled");
  app.add_flag("--trust-settings", o.trust_settings,
               "Measure even a setting that MPI, UCX or libfabric does not know");
}

void reading_flags(CLI::App& app, Options& o) {
  app.add_option("--regex", o.regex,
                 "Finds the figure in any text: one group, or a name and then it")
      ->type_name("REGEX");
  app.add_option("--unit", o.unit, "Of a figure that does not say, such as ms or steps/s")
      ->type_name("UNIT");
  app.add_option("--better", o.better, "more or less, for a unit that is no time or rate")
      ->type_name("WAY")
      ->check(CLI::IsMember({"more", "less"}).description(""));
}

void figure_flags(CLI::App& app, Options& o) {
  app.add_option(
         "--figure", o.figure,
         "Of a command: wall, output, or kernels by Kokkos Tools [output if known, else wall]")
      ->type_name("KIND")
      ->check(CLI::IsMember({"wall", "output", "kernels"}).description(""));
  app.add_flag("--time-slice", o.time_slice,
               "Run commands in turns of 10 ms; for wall time on one host");
  reading_flags(app, o);
}

void command_flags(CLI::App& app, Options& o) {
  app.add_option("--command", o.setup.command, "Measure this unmodified program, and no worker")
      ->type_name("'CMD'");
  figure_flags(app, o);
}

void command_pair_flags(CLI::App& app, Options& o) {
  app.add_flag("--commands", o.of_commands, "Compare two lines of shell, and no workers")
      ->excludes("--kokkos");
  app.get_option("--command")->needs("--project");
}

void noise_flags(CLI::App& app, Options& o) {
  app.add_option("--noise", o.noise, "How much two runs in files differ by chance, as sd [10%]")
      ->type_name("PERCENT");
}

void network_flags(CLI::App& app, Options& o) {
  app.add_option(
         "--management-network", o.management_network,
         "The adapters that may go idle [Ethernet beside a fabric, or with the default route]")
      ->type_name("REGEX");
}

void memory_flags(CLI::App& app, Options& o) {
  app.add_option("--max-memory-gain", o.max_memory_gain,
                 "Peak memory that a rank may gain, such as 10% or 64MiB [any]")
      ->type_name("AMOUNT");
}

void gate_flags(CLI::App& app, Options& o) {
  app.add_flag("--alternate", o.alternate, "Alternate whole launches, if two do not fit at once");
  app.add_flag("--resources-only", o.resources_only,
               "Time nothing; go by the GPU kernels' registers and spills, which needs no GPU");
}

void threshold_flags(CLI::App& app, Options& o) {
  least_change_flags(app, o);
  app.add_option("--undecided-exit-code", o.undecided_exit_code,
                 "Exit with this if undecided, unless likely slower [3]")
      ->type_name("CODE")
      ->check(CLI::Range(0, 255).description(""));
}

void verdict_flags(CLI::App& app, Options& o) {
  threshold_flags(app, o);
  const auto add_limit = [&](const char* flag, int& limit, const char* unit, const char* help) {
    app.add_option(flag, limit, help)
        ->type_name(unit)
        ->check(CLI::Range(0, 1000000).description(""));
  };
  add_limit("--max-spill-gain", o.max_spill_gain, "BYTES", "Spills that a kernel may gain [0]");
  add_limit("--max-register-gain", o.max_register_gain, "N", "Registers that it may gain [any]");
  add_limit("--max-block-size-change", o.max_block_size_change, "THREADS",
            "How far its block size may move, either way [any]");
}

void pair_flags(CLI::App& app, Options& o) {
  add_side_flags(app, o.a, "a-", "the old side");
  add_side_flags(app, o.b, "b-", "the new side");
  app.add_flag("--git-bisect", o.git_bisect,
               "Build the new worker, and exit as git bisect run expects");
}

void cluster_flags(CLI::App& app, Options& o) {
  app.add_flag("--build-only", o.build_only, "Fill the cache, and measure nothing");
  app.add_flag("--no-build", o.no_build, "Never compile or download; use the cache")
      ->excludes("--build-only");
}

void project_flags(CLI::App& app, Options& o) {
  app.add_option("--preset", o.setup.preset, "CMake preset to build with [default]")
      ->type_name("NAME");
  app.add_option("--compiler", o.setup.compiler, "C++ compiler to build with")->type_name("CXX");
  app.add_option("-D,--cmake", o.cmake_options, "CMake option to build with; repeatable")
      ->type_name("K=V")
      ->allow_extra_args(false);
  app.add_option("--modules", o.setup.modules, "Modules to load for building and running")
      ->type_name("'NAMES'");
}

void own_project_flags(CLI::App& app, Options& o) {
  app.add_option("--project", o.setup.project, "Build this CMake project, not Lockstep's kernels")
      ->type_name("DIR");
  app.add_option("--worker", o.hints.worker,
                 "The worker's path, within the build or checkout if there is one")
      ->type_name("PATH");
}

void kokkos_pair_flags(CLI::App& app, Options& o) {
  app.add_flag("--kokkos", o.of_kokkos,
               "Compare two Kokkos: installs, sources, archives, releases or REPO@REF");
  for (const char* flag : {"--preset", "--compiler", "--cmake", "--modules", "--project",
                           "--worker", "--build-only"}) {
    app.get_option(flag)->needs("--kokkos");
  }
  app.get_option("--worker")->needs("--project");
}

void matrix_flags(CLI::App& app, Options& o) {
  app.add_flag("--dry-run", o.dry_run, "List the cells, and do no more");
  app.get_option("--budget")->description("Stop measuring after this long [60s for each cell]");
}

void bisect_flags(CLI::App& app, Options& o) {
  BisectRequest& b = o.bisect;
  app.add_option("--good", b.good, "The older end")->type_name("REF");
  app.add_option("--bad", b.bad, "The newer end")->type_name("REF");
  app.add_option("--kokkos", b.kokkos, "Search this clone of Kokkos, or this address")
      ->type_name("DIR");
  app.add_option("--repo", b.repository, "Search any repository, built by --build")
      ->type_name("DIR")
      ->excludes("--kokkos");
  app.add_option("--build", o.hints.command, "Builds a private checkout, which {checkout} names")
      ->type_name("'CMD'")
      ->needs("--repo");
  app.add_option("--libraries", o.setup.libraries, "Search this folder first for shared libraries")
      ->type_name("DIR");
  app.add_option("--environments", b.environments, "Search the ordered list in this TOML file")
      ->type_name("FILE")
      ->excludes("--kokkos", "--repo");
  app.add_flag("--faster", b.faster, "Look for what made it faster");
  app.add_option("--develop", b.develop, "The branch that releases are cut from [develop]")
      ->type_name("REF");
  app.add_option("--skip", b.skipped, "Leave this one out; repeatable")
      ->type_name("REF")
      ->allow_extra_args(false);
  app.add_option("--state", b.state_file, "Keep the state here, not in the cache")
      ->type_name("FILE");
  app.add_flag("--restart", b.restart, "Forget what earlier runs of this bisect found");
  app.add_option("--max-builds", b.most_builds, "Stop after this many new builds that work")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000).description(""))
      ->needs("--build-only");
  app.add_flag("--step", b.stepping, "One environment is installed at a time: say which is next")
      ->needs("--environments")
      ->excludes("--resources-only");
  app.add_option("--installed", b.installed,
                 "The environment that is installed now; it is measured")
      ->type_name("NAME")
      ->needs("--step");
  app.add_option("--drift", o.drift, "How much identical runs vary between installs, as sd [12%]")
      ->type_name("PERCENT")
      ->needs("--step");
  app.get_option("--budget")->description("Most time for each comparison [60s]");
}

void cache_flags(CLI::App& app, Options& o) {
  app.add_option("ACTION", o.cache_action, "list, or prune")
      ->check(CLI::IsMember({"list", "prune"}).description(""));
  app.add_option("--older-than", o.older_than, "Prune what has been unused for this long [30d]")
      ->type_name("TIME");
  app.add_flag("--all", o.prune_all, "Prune whatever its age, and the baselines' workers too");
  app.remove_option(app.get_option("--filter"));
}

void one_worker(CLI::App& app, Options& o) {
  app.add_option("WORKER", o.workers, "A program linked to Lockstep::main")
      ->required()
      ->expected(1);
}

void two_workers(CLI::App& app, Options& o) {
  one_worker(app, o);
  app.get_option("WORKER")->expected(2);
}

void worker_or_command(CLI::App& app, Options& o) {
  one_worker(app, o);
  app.get_option("WORKER")->required(false);
  command_flags(app, o);
}

void any_side(CLI::App& app, Options& o) {
  worker_or_command(app, o);
  app.get_option("WORKER")->description(
      "A program linked to Lockstep::main, or a file or folder of results");
}

void result_pair(CLI::App& app, Options& o) {
  app.add_option("RESULTS", o.workers, "Old, then new: each a file, or a folder of repeated runs")
      ->required()
      ->expected(2);
}

void plan(CLI::App& app, Options& o) {
  app.add_option("PLAN", o.workers, "A TOML file that names the axes")->required()->expected(1);
}

void baseline_flags(CLI::App& app, Options& o) {
  app.add_option("--baselines", o.baselines, "Folder of baselines [baselines]")->type_name("DIR");
  app.add_option("--label", o.label, "Tells apart baselines of one machine")->type_name("NAME");
  CLI::Option* build = app.add_option("--build", o.hints.command,
                                      "Builds a private checkout [as CMake's cache says]")
                           ->type_name("'CMD'");
  app.add_option("--worker", o.hints.worker, "Where --build leaves the worker in that checkout")
      ->type_name("PATH")
      ->needs(build);
}

void record_flags(CLI::App& app, Options& o) {
  app.add_option("--reason", o.reason, "Why this result is accepted; kept in the baseline");
  app.add_flag("--if-missing", o.if_missing, "Do nothing if this machine has a baseline");
  app.add_flag("--drop-others", o.drop_others, "Drop the baseline's cases that are not selected");
  app.add_flag("--add", o.add, "Add a run of the baseline's worker, to learn the machine's drift")
      ->excludes("--reason", "--drop-others", "--if-missing", "--resources-only");
}

void check_flags(CLI::App& app, Options& o) {
  app.add_flag("--gate-system", o.gate_system, "Let the stored figures count in full")
      ->excludes("--resources-only");
  app.add_option("--against", o.against, "Compare with this git commit instead of a baseline")
      ->type_name("REF")
      ->excludes("--baselines", "--gate-system");
}

}  // namespace lockstep::cli
