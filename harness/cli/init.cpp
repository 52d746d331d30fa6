
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <format>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/git.hpp"
#include "build/recipe.hpp"
#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "cli/flag_types.hpp"
#include "cli/side_flags.hpp"
#include "measure/budget.hpp"
#include "study/init/cmake_project.hpp"
#include "study/init/gate_files.hpp"
#include "study/init/trial.hpp"

namespace lockstep::commands {
namespace {

/// The other half of the time is room for noise.
constexpr double planned_share = 0.5;

std::string main_branch(const Repository& repository) {
  for (const char* ref : {"refs/remotes/origin/HEAD", "HEAD"}) {
    const auto name = repository.ask({"symbolic-ref", "--quiet", "--short", ref});
    if (name && !name->empty()) return name->front();
  }
  return "HEAD";
}

std::string plan_in_words(const init::Gates& gates) {
  std::map<std::string, std::map<std::string, int>> counts;
  for (const init::CaseCost& each : gates.cases) {
    ++counts[each.target][each.exclusion.empty()
                              ? std::format("gated at {:g}%", 100 * each.threshold)
                              : "left out: " + each.exclusion];
  }
  std::string text;
  for (const auto& [target, kinds] : counts) {
    text += target + "\n";
    for (const auto& [kind, count] : kinds)
      text += std::format("  {} {}\n", counted(count, "case"), kind);
  }
  return text;
}

std::string forecast_in_words(const init::Forecast& forecast, double budget) {
  std::string text = std::format(
      "\nA gate times only the cases that a commit changes. For one that changes them all, the "
      "gates would take about {}, and they may take {}.\n",
      as_duration(forecast.seconds), as_duration(budget));
  if (forecast.untried > 0) {
    text += std::format("That is a guess for {}, which the trial had no time for.\n",
                        counted(forecast.untried, "case"));
  }
  if (forecast.seconds > budget) {
    text +=
        std::format("So such a commit would fail as not verified. --time {:.0f}s gives enough.\n",
                    std::ceil(forecast.seconds / planned_share));
  }
  if (forecast.too_noisy > 0) {
    text += std::format("This machine is too noisy to clear {}, which may then end undecided.\n",
                        counted(forecast.too_noisy, "case"));
  }
  return text;
}

/// It gives false if there is such a file, even one that has only just come.
bool write_new_file(const fs::path& file, const std::string& text) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  std::FILE* made = std::fopen(file.c_str(), "wx");
  if (made == nullptr && errno == EEXIST) return false;
  const bool is_written = made != nullptr && std::fputs(text.c_str(), made) >= 0;
  if (made == nullptr || std::fclose(made) != 0 || !is_written)
    throw Error(ExitCode::failed, "cannot write " + file.string());
  return true;
}

class InitCommand : public Subcommand {
 public:
  explicit InitCommand(CLI::App& app) {
    app.add_option("BUILD", build_,
                   "The CMake build folder, with the benchmarks built [the one that is here]");
    time_ = add_parsed(
        app, "--time", "TIME", gates_.seconds, parse_duration,
        "How long the gates may measure, all together [2m, or twice what all cases need]");
    app.add_option("--target", targets_, "Gate only this CMake target; repeatable")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add_filter_flag(app, experiment_.selection);
    app.add_option("--against", gates_.against,
                   "The branch to compare with [origin's main one, or the one checked out]")
        ->type_name("REF");
    app.add_option("--ci", ci_,
                   "github, gitlab or none [gitlab if there is a .gitlab-ci.yml, else github]")
        ->type_name("NAME")
        ->check(CLI::IsMember({"github", "gitlab", "none"}).description(""));
    app.add_option("--from", gates_.address,
                   "Lockstep's git address, for CI [its variable LOCKSTEP_URL]")
        ->type_name("URL");
    app.add_flag("--unoptimised", takes_unoptimised_,
                 "Gate a build that is not optimised as it is, and not a Release build");
    commands::add_seed_flag(app);
    app.add_flag("--dry-run", is_dry_run_, "Show the files, and write none");
    sides_.both.add_to(app, "", "the ranks");
    add_arguments_flag(app, sides_.launch);
  }

  CommandResult run() override {
    const fs::path build = build_.empty() ? init::find_build_folder() : fs::path(build_);
    const fs::path source = cmake_cache_value(fs::absolute(build), "CMAKE_HOME_DIRECTORY");
    if (!fs::exists(build / "CMakeCache.txt"))
      throw Error(ExitCode::usage, build.string() + " is no CMake build folder",
                  "Configure and build the benchmarks first.");
    const std::optional<Repository> repository = Repository::holding({source});
    if (!repository)
      throw Error(ExitCode::usage, source.string() + " is in no git repository",
                  "The gates compare with a commit, so commit the project first.");
    take_flags(*repository, source);

    const std::vector<CMakeProgram> targets = built_targets(build);
    const bool is_optimised = std::ranges::all_of(targets, &CMakeProgram::is_optimised);
    const bool takes_release = !is_optimised && !takes_unoptimised_;
    if (ci_ != "none") gates_.cmake_options = init::chosen_options(build / targets.front().file);
    if (takes_release) {
      std::erase_if(gates_.cmake_options, [](const auto& option) {
        return option.first == "CMAKE_BUILD_TYPE" || option.first.ends_with("_FLAGS_DEBUG");
      });
      announce(build.string() +
               " is not optimised, as a Debug build is not. So the plan and the CI job are for a "
               "Release build; --unoptimised gates it as it is");
    } else if (!is_optimised) {
      gates_.cmake_options["CMAKE_BUILD_TYPE"] =
          cmake_cache_value(fs::absolute(build), "CMAKE_BUILD_TYPE");
    }
    try_programs({build, targets, !targets_.empty(), takes_release,
                  [this](const std::string& target, const fs::path& file) {
                    return sides_.side(target, file, false, {});
                  },
                  experiment_.selection},
                 source);
    const init::Forecast forecast = init::forecast_for(gates_.cases);
    if (forecast.by_target.empty()) {
      throw Error(ExitCode::undecided, "no case can be gated\n" + trim(plan_in_words(gates_)),
                  "Check --filter, and give the programs what they need with --args and --env.");
    }
    if (time_->count() == 0)
      gates_.seconds = std::max(gates_.seconds, forecast.seconds / planned_share);
    std::vector<std::pair<fs::path, std::string>> files = {
        {source / "lockstep.toml", rules_text(gates_)},
        {source / "lockstep.cmake", cmake_text(gates_)}};
    if (ci_ == "github")
      files.emplace_back(repository->root() / ".github/workflows/lockstep.yml",
                         github_workflow(gates_));
    if (ci_ == "gitlab")
      files.emplace_back(repository->root() / ".gitlab/lockstep.yml", gitlab_job(gates_));

    clear_status();
    print_report(plan_in_words(gates_) + forecast_in_words(forecast, gates_.seconds));
    for (const auto& [file, text] : files)
      print_report(std::format("\n==> {} <==\n{}", fs::proximate(file).string(), text));
    return {{Summary{""}},
            ExitCode::pass,
            "\n" + (is_dry_run_ ? "Nothing was written.\n"
                                : write(files) + next_steps(build, takes_release)),
            false};
  }

 private:
  void take_flags(const Repository& repository, const fs::path& source) {
    if (ci_.empty()) ci_ = fs::exists(repository.root() / ".gitlab-ci.yml") ? "gitlab" : "github";
    if (gates_.against.empty()) gates_.against = main_branch(repository);
    repository.require_commit(gates_.against);
    gates_.filter = experiment_.selection.filter;
    if (const fs::path within = fs::canonical(source).lexically_relative(repository.root());
        within != ".")
      gates_.source_dir = within;
    if (!sides_.both.launcher.empty()) gates_.flags.push_back("--launcher=" + sides_.both.launcher);
    for (const auto& [name, value] : sides_.both.environment)
      gates_.flags.push_back(std::format("--env={}={}", name, value));
    std::vector<std::string> words(sides_.launch.arguments.size());
    std::ranges::transform(sides_.launch.arguments, words.begin(), shell_quote);
    if (!words.empty()) gates_.flags.push_back("--args=" + join(words, " "));
    std::vector<std::string> stored = gates_.flags;
    stored.push_back(gates_.address);
    for (const std::string& text : stored) {
      if (hide_secrets(text) != text)
        throw Error(ExitCode::usage,
                    hide_secrets(text) + " holds a secret, and would be written to a file",
                    "Set it in the environment instead.");
    }
  }

  std::vector<CMakeProgram> built_targets(const fs::path& build) const {
    show_status("asking CMake for the benchmarks");
    std::vector<CMakeProgram> all = init::benchmark_targets(build);
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &CMakeProgram::target);
    if (all.empty())
      throw Error(ExitCode::usage, "no target in " + build.string() + " links Google Benchmark",
                  "Configure it with the option that turns the project's benchmarks on.");
    for (const std::string& name : targets_) {
      if (!std::ranges::contains(names, name))
        throw Error(ExitCode::usage, "there is no benchmark target " + name, suggest(name, names));
    }
    std::erase_if(all, [&](const CMakeProgram& each) {
      if (!targets_.empty() && !std::ranges::contains(targets_, each.target)) return true;
      if (fs::exists(build / each.file)) return false;
      if (!targets_.empty()) throw Error(ExitCode::usage, each.target + " is not built");
      announce("left out: " + each.target + " is not built");
      return true;
    });
    if (!all.empty()) return all;
    throw Error(
        ExitCode::usage, "none of the benchmarks is built",
        std::format("cmake --build {} --target {}", shell_quote(build.string()), join(names, " ")));
  }

  void try_programs(const init::TrialPrograms::Request& request, const fs::path& source) {
    const init::TrialPrograms programs(request);
    if (programs.all().empty()) {
      throw Error(ExitCode::usage, "none of the benchmarks starts",
                  "If they need arguments, give those with --args.");
    }
    for (const Side& program : programs.all()) {
      init::GatedProgram& gated = gates_.programs[program.launch.name];
      gated.file_name = program.launch.worker.filename();
      for (const protocol::CaseEntry& entry : program.cases) gated.cases.push_back(entry.name);
      if (programs.runs_here(program))
        gated.directory = fs::current_path().lexically_relative(fs::canonical(source));
    }
    gates_.cases = init::try_cases(programs.all(), experiment_, planned_share * gates_.seconds);
  }

  static std::string write(const std::vector<std::pair<fs::path, std::string>>& files) {
    std::string text;
    for (const auto& [file, content] : files) {
      const std::string name = fs::proximate(file);
      text += write_new_file(file, content)
                  ? "Wrote " + name + ".\n"
                  : "Left " + name + " as it is. Copy what you want of it from above.\n";
    }
    return text;
  }

  std::string next_steps(const fs::path& build, bool takes_release) const {
    std::string text = std::format(
        "\nEnd the top CMakeLists.txt with include(lockstep.cmake), and then run the gates:\n  "
        "cmake {1}{0} && cmake --build {0} --target lockstep-workers &&\n"
        "    ctest --test-dir {0} -L perf --verbose --no-tests=error\n",
        shell_quote(build.string()), takes_release ? "-DCMAKE_BUILD_TYPE=Release " : "");
    if (ci_ == "gitlab") text += "Add to .gitlab-ci.yml: include: .gitlab/lockstep.yml\n";
    if (ci_ != "none" && gates_.address.empty())
      text += "In the CI settings, set the variable LOCKSTEP_URL to Lockstep's git address.\n";
    return text;
  }

  const CLI::Option* time_ = nullptr;
  std::string build_;
  std::string ci_;
  std::vector<std::string> targets_;
  bool is_dry_run_ = false;
  bool takes_unoptimised_ = false;
  SideFlags sides_;
  Experiment experiment_;
  init::Gates gates_{{}, 120, "", "", {}, {}, "", ""};
};

}  // namespace

std::unique_ptr<Subcommand> init_command(CLI::App& app) {
  return std::make_unique<InitCommand>(app);
}

}  // namespace lockstep::commands
