#include "side/programs/benchmark_program.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/benchmark_names.hpp"
#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/process/environment.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "gpu/read.hpp"
#include "side/layouts.hpp"
#include "side/preload/fewer_iterations.hpp"
#include "side/programs/command.hpp"
#include "side/programs/program_driver.hpp"
#include "store/cache.hpp"
#include "worker/machine/hardware.hpp"
#include "worker/profiler.hpp"

namespace lockstep {
namespace {

/// Gives the side these of Google Benchmark's flags, such as {"FILTER", "sum"}, and no others.
LaunchSpec with_benchmark_flags(LaunchSpec side, const Properties& flags) {
  Properties all = flags;
  all.insert({{"LIST_TESTS", "false"},
              {"DRY_RUN", "false"},
              {"MIN_WARMUP_TIME", "0"},
              {"OUT", ""},
              {"OUT_FORMAT", "json"},
              {"REPORT_AGGREGATES_ONLY", "false"}});
  for (const auto& [name, value] : all) side.rank_environment["BENCHMARK_" + name] = value;
  return side;
}

/// A variable and a regular expression have limits to their length. Beyond them, all cases run.
std::string filter_for(const std::vector<std::string>& patterns) {
  constexpr std::size_t longest = 60000;
  const std::string filter = join(patterns, "|");
  if (filter.empty()) return "^$";
  return filter.size() > longest ? "." : filter;
}

/// Gives the launch in which the case runs its `shortened_iterations`.
LaunchSpec with_fewer_iterations(const LaunchSpec& launch, const std::string& name) {
  const MappedFile program(launch.worker);
  std::uint64_t address = 0;
  for (const ElfSymbol& symbol : elf_symbols(elf_sections(program.bytes()), SHT_SYMTAB)) {
    if (symbol.is_defined() && std::ranges::contains(fewer_iterations::symbols, symbol.name))
      address = symbol.entry.st_value;
  }
  return with_preload(
      launch, "liblockstep-fewer-iterations.so", fewer_iterations::variable,
      std::format("{:.0f} {} {} {}", own_iterations(name).value_or(0), shortened_iterations(name),
                  address, fs::canonical(launch.worker).string()));
}

class BenchmarkLaunch : public ProgramLaunch {
 public:
  BenchmarkLaunch(const Side& side, const LaunchSpec& launch, const ProgramRequest& request)
      : is_linked_(side.kind->is_linked),
        is_shortened_(request.is_shortened),
        timeout_((side.launch.options.timeout + Seconds(4 * request.min_time)) *
                 std::max<std::size_t>(1, request.names.size())) {
    std::vector<std::string> patterns;
    for (const std::string& name : request.names)
      std::ranges::transform(names_of(name), std::back_inserter(patterns), pattern_for);
    const fs::path folder = fs::absolute(folder_.path());
    // A time has no unit, which every release takes for seconds.
    side_ = with_benchmark_flags(
        is_shortened_ ? with_fewer_iterations(launch, request.names.front()) : launch,
        {{"FILTER", filter_for(patterns)},
         {"MIN_TIME", std::format("{:f}", request.min_time)},
         {"REPETITIONS", std::to_string(request.repetitions)},
         {"OUT", folder / std::format("report-{}.json", rank_id_placeholder)}});
    side_.rank_environment[worker::Profiler::folder_variable] = folder;
    if (request.with_counts) side_.rank_environment[worker::Profiler::counts_variable] = "1";
  }

  Command command() const override { return command_for(side_); }
  Seconds timeout() const override { return timeout_; }
  CaseFigures figures_of(const TimedProcess& run, const std::string& name) override {
    return {read(run, names_of(name))};
  }
  std::vector<std::string> profiles() const override;

 private:
  /// When a worker runs alone, a case of lockstep::add_case has a longer name.
  std::vector<std::string> names_of(std::string name) const {
    if (is_shortened_) name = with_own_iterations(name, shortened_iterations(name));
    return is_linked_ ? std::vector{name, name + "/manual_time"} : std::vector{name};
  }

  readers::Repetitions read(const TimedProcess& run, const std::vector<std::string>& names);

  bool is_linked_;
  bool is_shortened_;
  Seconds timeout_;
  LaunchSpec side_;
  TempDir folder_;
  std::map<fs::path, std::map<std::string, readers::Repetitions>> reports_;
};

readers::Repetitions BenchmarkLaunch::read(const TimedProcess& run,
                                           const std::vector<std::string>& names) {
  const Process& process = *run.process;
  const auto failure = [&](const std::string& what) {
    return readers::Repetitions{
        Status::failed, side_.name + " " + what + quote_last_lines(process.output(), 10), {}};
  };
  if (!process.ending())
    return failure(
        std::format("did not end within {:g} s; if it is slow and not stuck, raise --timeout",
                    side_.options.timeout.count()));
  if (!process.succeeded()) return failure(process.describe_end());
  // Each rank leaves a report, or an empty file if the program lets only one rank report.
  readers::Repetitions slowest;
  for (const fs::path& file : folder_entries(folder_.path())) {
    if (file.extension() != ".json" || fs::is_empty(file)) continue;
    try {
      if (!reports_.contains(file))
        reports_[file] = readers::read_repetitions(read_file(file).value_or(""));
    } catch (const Error& error) {
      return failure(std::string("ran, but ") + error.what());
    }
    for (const std::string& name : names) {
      const readers::Repetitions& own = reports_[file][name];
      if (own.status > Status::measured) return own;
      if (seconds_of_an_iteration(own) > seconds_of_an_iteration(slowest)) slowest = own;
      if (own.status == Status::measured) break;
    }
  }
  return slowest.status == Status::absent ? failure("did not run this case") : slowest;
}

std::vector<std::string> BenchmarkLaunch::profiles() const {
  std::vector<std::string> texts;
  for (const fs::path& file : folder_entries(folder_.path())) {
    if (file.extension() == worker::Profiler::extension)
      texts.push_back(read_file(file).value_or(""));
  }
  return texts;
}

/// A GPU and other hosts work on while a process is stopped.
bool can_be_stopped(const Side& probed) {
  std::vector<fs::path> files = {probed.executable};
  for (const auto& library : probed.library_paths) files.emplace_back(library.second);
  return probed.launch.launcher.empty() &&
         std::ranges::none_of(devices(), [&](const Device* device) {
           return std::ranges::any_of(
               files, [&](const fs::path& file) { return device->has_code_in(file); });
         });
}

constexpr std::string_view no_match = "Failed to match any benchmarks";
constexpr std::int64_t longest_listing = std::int64_t{max_output_mebibytes} << 20;

/// Ranks that wrote to one output would tear each other's lines, so each gets a file in `folder`.
LaunchSpec with_output_by_rank(LaunchSpec side, const fs::path& folder) {
  side.rank_environment["LOCKSTEP_OUTPUT"] = fs::absolute(folder) / rank_id_placeholder;
  const std::string script =
      std::format(R"("$0" "$@" 2>&1 | tail -c {} >"$LOCKSTEP_OUTPUT")", longest_listing);
  std::vector<std::string>& arguments = side.options.arguments;
  arguments.insert(arguments.begin(), {"-c", script, fs::absolute(side.worker)});
  side.worker = "/bin/sh";
  return side;
}

/// Gives nothing if the program runs out of time.
std::optional<std::string> listing_of(const LaunchSpec& side, const std::string& filter) {
  const TempDir folder;
  LaunchSpec listing = with_benchmark_flags(side, {{"LIST_TESTS", "true"}, {"FILTER", filter}});
  if (!side.launcher.empty()) listing = with_output_by_rank(listing, folder.path());
  const TimedProcess run = run_timed(command_for(listing), side.options.timeout);
  if (!run.process->ending()) return std::nullopt;
  std::string text = run.process->output(longest_listing);
  for (const fs::path& file : folder_entries(folder.path()))
    text += "\n" + read_file(file).value_or("");
  return text;
}

/// Each rank answers once for each call. Ranks that a script starts may share a line.
std::size_t answers_in(std::string_view chatter) {
  std::size_t count = 0;
  for (auto at = chatter.find(no_match); at != std::string::npos;
       at = chatter.find(no_match, at + 1))
    ++count;
  return count;
}

/// Times and process numbers differ from launch to launch.
std::string without_digits(std::string line) {
  std::erase_if(line, [](unsigned char c) { return std::isdigit(c) != 0; });
  return line;
}

/// What the program prints even when it lists nothing is no name.
std::vector<protocol::CaseEntry> cases_in(const std::vector<std::string>& listing,
                                          const std::vector<std::string>& chatter,
                                          std::size_t copies) {
  std::multiset<std::string> expected;
  for (const std::string& line : chatter) expected.insert(without_digits(line));
  std::vector<protocol::CaseEntry> cases;
  std::map<std::string, std::size_t> times;
  for (const std::string& line : listing) {
    if (expected.extract(without_digits(line)).empty() && ++times[line] == 1)
      cases.push_back({line});
  }
  for (protocol::CaseEntry& entry : cases) entry.ambiguous = times[entry.name] > copies;
  return cases;
}

/// Gives a text such as "GCC: (Debian 12.2.0-14) 12.2.0". The C library's start-up code brings
/// GCC's name along.
std::string compiler_of(const fs::path& program) {
  const std::vector<std::string> all =
      split(read_elf_section(program, ".comment").value_or(""), '\0');
  const auto other = std::ranges::find_if(all, [](const std::string& each) {
    return !each.starts_with("GCC:") && !each.starts_with("Linker:") && !each.starts_with("mold");
  });
  if (other != all.end()) return *other;
  return all.empty() || !all.back().starts_with("GCC:")
             ? ""
             : "GNU " + split(all.back().substr(all.back().find(')') + 1), ' ').at(0);
}

}  // namespace

std::optional<Side> probe_benchmark_program(const LaunchSpec& side,
                                            std::optional<Error>& /*refusal*/) {
  const auto chatter = listing_of(side, "^$");
  const std::size_t copies = answers_in(chatter.value_or(""));
  const auto listing = copies == 0 ? std::nullopt : listing_of(side, ".");
  if (!chatter || !listing) return std::nullopt;
  if (copies > 1 && side.launcher.empty() && is_elf(side.worker)) {
    throw Error(ExitCode::failed,
                side.name +
                    " calls RunSpecifiedBenchmarks more than once, and only the last call "
                    "would be measured",
                "Register every benchmark, with its parameters as Args, before one call.");
  }

  Properties software = software_seen_from_outside(side);
  software.erase("command");
  Side probed{.launch = side,
              .fingerprint = {probe_hardware(), Shape::of_unlinked(), software},
              .cases = cases_in(split(*listing, '\n'), split(*chatter, '\n'), copies),
              .executable = fs::canonical(side.worker),
              .min_time = protocol::usual_min_time};

  const std::string given = side.variable("BENCHMARK_MIN_TIME");
  const double min_time = given.ends_with('x') ? 0 : std::strtod(given.c_str(), nullptr);
  if (min_time > 0) probed.min_time = min_time;
  if (!is_elf(probed.executable)) return probed;

  const Properties linked = linked_libraries(probed.executable, settings_of(side));
  probed.library_paths = own_libraries_among(linked, settings_of(side));
  for (const auto& [name, path] : probed.library_paths) {
    probed.fingerprint.software["library." + name] =
        name + " " + digest(with_runpath(read_file(path).value_or(""))).substr(0, 8);
  }
  if (const std::string compiler = compiler_of(probed.executable); !compiler.empty())
    probed.fingerprint.software["compiler"] = compiler;
  probed.resources = resources::read_if_any(probed.executable, probed.library_paths);
  probed.fingerprint.software.merge(Properties(probed.resources.toolchain));
  // A side's folder of libraries may hold only these.
  probed.library_paths.insert_range(linked | std::views::filter([](const auto& library) {
                                      return is_compilers_runtime(library.first);
                                    }));
  return probed;
}

std::unique_ptr<Driver> make_benchmark_program_driver(DriverSetup setup) {
  const std::optional<LayoutCounts> layouts = layout_counts(setup.sides, setup.experiment.method);
  const Driver::Abilities abilities{.moves_data = layouts.has_value(),
                                    .moves_code = layouts.has_value(),
                                    .interleaves = !setup.experiment.method.alternate &&
                                                   std::ranges::all_of(setup.sides, can_be_stopped),
                                    .layouts = layouts.value_or(LayoutCounts())};
  const auto make_launch = [](const Side& side, const LaunchSpec& launch,
                              const ProgramRequest& request) -> std::unique_ptr<ProgramLaunch> {
    return std::make_unique<BenchmarkLaunch>(side, launch, request);
  };
  return std::make_unique<ProgramDriver>(std::move(setup), abilities, make_launch);
}

}  // namespace lockstep
