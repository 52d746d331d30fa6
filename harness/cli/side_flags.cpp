#include "cli/side_flags.hpp"

#include <format>
#include <map>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "cli/flag_types.hpp"
#include "formats/read.hpp"
#include "worker/machine/software.hpp"

namespace lockstep::commands {
namespace {

void refuse_if(bool mistaken, const std::string& cause, const std::string& next_step = {}) {
  if (mistaken) throw Error(ExitCode::usage, cause, next_step);
}

/// Has the value masked in all output, as far as it could be a secret.
void learn_setting(const std::string& name, const std::string& value) {
  refuse_if(value.contains(hidden_mark),
            std::format("--env {} has {} for a value", name, hidden_mark),
            "Put the real value in its place.");
  learn_secret_setting(name, value);
  if (!is_performance_setting(name) && !is_search_path(name)) learn_private_value(value);
}

void learn_option(const std::string& name, const std::string& value) {
  learn_secret_setting(name, value);
}

std::string in_this_checkout(const std::string& text) {
  if (!text.contains("{checkout}")) return text;
  return expand(text, Repository::here("{checkout}").root());
}

std::vector<std::string> parse_worker_arguments(const std::string& flag, const std::string& text) {
  std::vector<std::string> words = parse_words(flag, text);
  for (const std::string& word : words) {
    refuse_if(
        word.starts_with("--benchmark_"),
        "--args cannot hold " + word + ", as Lockstep sets Google Benchmark's flags itself",
        "--filter picks cases, and --env BENCHMARK_MIN_TIME=SECONDS says how long each runs.");
  }
  return words;
}

template <class Value, class Choice>
void add_choice(CLI::App& app, const char* flag, const char* type, Value& value,
                const std::map<std::string, Choice>& choices, const char* help) {
  const auto take = [&value, choices](const std::string& word) { value = choices.at(word); };
  app.add_option_function<std::string>(flag, take, help)
      ->type_name(type)
      ->check(CLI::IsMember(choices).description(""));
}

}  // namespace

void add_reading_flags(CLI::App& app, FigureHints& hints) {
  app.add_option("--regex", hints.regex,
                 "Finds the figure in any text: one group, or a name and then it")
      ->type_name("REGEX");
  app.add_option("--column", hints.column, "The heading of the figure in a CSV")->type_name("NAME");
  app.add_option("--unit", hints.unit, "Of a figure that does not say, such as ms or steps/s")
      ->type_name("UNIT");
  add_choice(app, "--better", "WAY", hints.more_is_better,
             std::map<std::string, bool>{{"more", true}, {"less", false}},
             "more or less, for a unit that is no time or rate");
}

void add_arguments_flag(CLI::App& app, LaunchOptions& launch) {
  add_parsed(app, "--args", "'ARGS'", launch.arguments, parse_worker_arguments,
             "The worker's own arguments");
}

void StartFlags::add_to(CLI::App& app, const std::string& prefix, const std::string& whom) {
  app.add_option("--" + prefix + "launcher", launcher, "Start " + whom + " with this command")
      ->type_name("'CMD'");
  add_settings(app, "--" + prefix + "env", environment, learn_setting,
               "Set a variable for " + whom + "; repeatable");
}

void SideFlags::add_to(CLI::App& app) {
  both.add_to(app, "", "the ranks");
  const auto parse_timeout = [this](const std::string& flag, const std::string& text) {
    return launch.command_timeout = Seconds(parse_duration(flag, text));
  };
  add_parsed(app, "--timeout", "TIME", launch.timeout, parse_timeout,
             "Longest wait for a worker's answer [60s], or a command's end [10m]");
  add_arguments_flag(app, launch);
  app.add_option("--listen", launch.listen, "This host's address for ranks on other hosts")
      ->type_name("IPV4");
  app.add_option("--command", command, "Measure this unmodified program, and no worker")
      ->type_name("'CMD'")
      ->excludes("--args");
  add_choice(app, "--figure", "KIND", launch.figure,
             std::map<std::string, Figure>{
                 {"wall", Figure::wall}, {"output", Figure::output}, {"kernels", Figure::kernels}},
             "Of a command: wall, output, or kernels by Kokkos Tools [output if known, else wall]");
  app.add_flag("--time-slice", launch.time_slice,
               "Run commands in turns of 10 ms; for wall time on one host");
  add_reading_flags(app, launch.figure_hints);
}

void SideFlags::add_worker_to(CLI::App& app, bool may_be_results) {
  may_be_results_ = may_be_results;
  app.add_option("WORKER", worker,
                 std::string("A Google Benchmark program") +
                     (may_be_results ? ", or a file or folder of results" : ""));
}

void SideFlags::add_pair_to(CLI::App& app) {
  old_only.add_to(app, "a-", "the old side");
  new_only.add_to(app, "b-", "the new side");
}

void SideFlags::add_cluster_to(CLI::App& app) {
  app.add_flag("--build-only", build_only, "Fill the cache, and measure nothing");
  app.add_flag_callback(
         "--no-build", [this] { launch.may_build = false; },
         "Never compile or download; use the cache")
      ->excludes("--build-only");
}

LaunchOptions SideFlags::options() const {
  LaunchOptions options = launch;
  const FigureHints& hints = options.figure_hints;
  readers::check_hints(hints);
  const bool of_output = hints.any();
  if (of_output && options.figure == Figure::automatic) options.figure = Figure::output;
  refuse_if(
      options.time_slice && (options.figure == Figure::output || options.figure == Figure::kernels),
      "--time-slice would falsify a figure from the program's own clock, which runs on while it is "
      "stopped",
      "It goes with wall time only.");
  refuse_if(of_output && options.figure != Figure::output,
            "--regex, --column, --unit and --better are for --figure output");
  if (options.time_slice) options.figure = Figure::wall;
  return options;
}

void SideFlags::require_one_side() const {
  refuse_if(worker.empty() == command.empty(),
            worker.empty() ? "WORKER is required" : "there is both a WORKER and a --command",
            "Give either a worker or --command 'CMD'.");
}

SideSpec SideFlags::only_spec(const SideUse& use, const std::string& name,
                              const StartFlags& own) const {
  SideSpec spec{only_side(name, own), use};
  if (may_be_results_ && !use.resources_only && !worker.empty() && readers::holds_results(worker))
    spec.source = FromResults();
  return spec;
}

LaunchSpec SideFlags::only_side(const std::string& name, const StartFlags& own) const {
  require_one_side();
  const std::string noun = worker.empty() ? "the command" : "the worker";
  return side(name.empty() ? noun : name, worker + command, worker.empty(), own);
}

LaunchSpec SideFlags::side(const std::string& name, const std::string& program, bool is_command,
                           const StartFlags& own) const {
  const Setup started = setup({}, own);
  LaunchSpec side{name, program, parse_words("--launcher", started.launcher), started.env, {}};
  side.options = options();
  if (!is_command) return side;
  refuse_if(trim(program).empty(), "the command of " + name + " is empty");
  side.worker.clear();
  side.command = in_this_checkout(program);
  side.environment = in_this_checkout(side.environment);
  return side;
}

Setup SideFlags::setup(Setup project, const StartFlags& own) const {
  project.folder = ".";
  project.command = command;
  project.launcher = own.launcher.empty() ? both.launcher : own.launcher;
  project.env = own.environment;
  project.env.insert(both.environment.begin(), both.environment.end());
  return project;
}

Environment in_this_checkout(Environment settings) {
  for (auto& setting : settings) setting.second = in_this_checkout(setting.second);
  return settings;
}

void add_project_flags(CLI::App& app, Setup& project) {
  app.add_option("--preset", project.preset, "CMake preset to build with [default]")
      ->type_name("NAME");
  app.add_option("--compiler", project.compiler, "C++ compiler to build with")->type_name("CXX");
  add_settings(app, "-D,--cmake", project.cmake, learn_option,
               "CMake option to build with; repeatable");
  app.add_option("--modules", project.modules, "Modules to load for building and running")
      ->type_name("'NAMES'");
  app.add_option("--project", project.project, "Build this CMake project, not Lockstep's kernels")
      ->type_name("DIR");
  app.add_option("--worker", project.worker,
                 "The worker's path, within the build or checkout if there is one")
      ->type_name("PATH");
}

void BaselineFlags::add_to(CLI::App& app) {
  app.add_option("--baselines", folder, "Folder of baselines [baselines]")->type_name("DIR");
  app.add_option("--label", label, "Tells apart baselines of one machine")->type_name("NAME");
  app.add_option("--build", hints.command, "Builds a private checkout [as CMake's cache says]")
      ->type_name("'CMD'");
  app.add_option("--worker", hints.worker, "Where --build leaves the worker in that checkout")
      ->type_name("PATH")
      ->needs("--build");
}

}  // namespace lockstep::commands
