#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <lockstep/worker.hpp>

#include "base/error.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/registry.hpp"
#include "worker/serve.hpp"
#include "worker/session.hpp"

namespace lockstep {
namespace {

using worker::registry;

/// It gives nothing unless a rank lacks the GPU that it needs. The last of those says so.
std::optional<ExitCode> report_missing_gpu(const WorkerOptions& options) {
  const Ranks& ranks = options.ranks;
  const std::optional<MissingGpu> missing = worker::missing_gpu(options);
  const auto last = static_cast<int>(ranks.max(missing ? ranks.rank : -1));
  if (last < 0) return std::nullopt;
  const bool is_broken = ranks.max(missing && missing->broken_driver ? 1 : 0) > 0;
  if (last == ranks.rank) {
    std::cerr << "This worker needs " << worker::needed_device(options)->names().wanted << ", and "
              << (is_broken ? "its driver is broken: " : "there is none: ")
              << missing.value().reason << ".\n";
  }
  return is_broken ? ExitCode::failed : ExitCode::absent;
}

int run_alone(std::vector<char*> arguments, const WorkerOptions& options) {
  const auto only_lists = [](std::string_view argument) {
    return argument == "--benchmark_list_tests" || argument == "--benchmark_list_tests=true";
  };
  if (std::ranges::none_of(arguments, only_lists)) {
    if (const auto code = report_missing_gpu(options)) return static_cast<int>(*code);
  }
  const auto is_large = [](std::string_view argument) { return argument == "--large"; };
  worker::register_added_cases(std::erase_if(arguments, is_large) > 0);
  std::string min_time = worker::min_time_flag(options.min_time);
  if (options.min_time != protocol::usual_min_time &&
      std::getenv("BENCHMARK_MIN_TIME") == nullptr && !arguments.empty()) {
    arguments.insert(arguments.begin() + 1,
                     min_time.data());  // It comes first, so that the user's wins.
  }
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 1;
  for (const auto& [name, value] : registry().notes) benchmark::AddCustomContext(name, value);
  if (options.ranks.rank == 0) {
    benchmark::RunSpecifiedBenchmarks();
  } else {
    worker::run_benchmarks_silently();
  }
  // No benchmark::Shutdown: the program may call that, and a second call frees the context again.
  return registry().any_failed ? static_cast<int>(ExitCode::failed) : 0;
}

}  // namespace

// It is not a default argument, which GCC 12 falsely warns of in the user's own file.
int worker_main(int argc, char** argv) {
  static const WorkerOptions alone;
  return worker_main(argc, argv, alone);
}

int worker_main(int argc, char** argv, const WorkerOptions& options) {
  const std::vector<char*> arguments(argv, argv + argc);
  worker::take_control(options);
  const std::string endpoint = worker::take_endpoint();
  if (endpoint.empty()) return run_alone(arguments, options);
  worker::serve_harness(endpoint, options, worker::own_filter());
  return 0;
}

void set_worker_options(const WorkerOptions& options) {
  registry().options = options;
}

}  // namespace lockstep
