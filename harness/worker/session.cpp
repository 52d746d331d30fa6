#include "worker/session.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/text.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/hot_loop.hpp"
#include "worker/idle.hpp"
#include "worker/machine/cuda_device.hpp"
#include "worker/machine/hardware.hpp"
#include "worker/machine/network.hpp"
#include "worker/machine/software.hpp"
#include "worker/machine/this_process.hpp"
#include "worker/registry.hpp"

namespace lockstep::worker {
namespace {

using protocol::Reply;
using protocol::Request;

/// Says what Google Benchmark would take, which reads its flags from the environment too.
double min_time_of(const WorkerOptions& options) {
  const std::string given = environment_value("BENCHMARK_MIN_TIME");
  const double seconds = given.ends_with('x') ? 0 : std::strtod(given.c_str(), nullptr);
  return seconds > 0 ? seconds : options.min_time;
}

bool is_software_known() {
  return std::ranges::any_of(
      forwarded_names(protocol::known_software_variable),
      [](const std::string& name) { return std::getenv(name.c_str()) != nullptr; });
}

/// Gives the name as the harness will ask for it.
std::string case_name_for(const std::string& name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && c != '\n'; })) return name;
  protocol::Request request{Request::Kind::open, replace_all(name, "\n", "\\n")};
  return protocol::decode<Request>(protocol::encode(request)).case_name;
}

protocol::CaseEntry entry_for(const std::string& benchmark_name) {
  for (const AddedCase& added : registry().cases) {
    if (added.name + std::string(added_case_suffix) == benchmark_name) {
      return {case_name_for(added.name), added.size == Size::large};
    }
  }
  return {case_name_for(benchmark_name), false};
}

}  // namespace

Session::Session(const protocol::Endpoint& endpoint, WorkerOptions options, std::string filter)
    : link_(endpoint), options_(std::move(options)), filter_(std::move(filter)) {
  if (Device* device = needed_device(options_); device != nullptr && !missing_gpu(options_))
    gpu_.emplace(*device);
}

void Session::serve() {
  const protocol::Hello introduction = hello();
  // The first launch had its GPU, so this one may have lost it to the other side.
  if (is_software_known() && !introduction.missing_gpu.empty()) {
    throw Error(ExitCode::failed, "this rank has no GPU: " + introduction.missing_gpu);
  }
  Request request;
  idle_during([&] { request = link_.query(introduction); }, 0);
  while (true) {
    if (request.kind == Request::Kind::open) {
      opening_ = request;
      Reply last = open_case();
      std::ignore = std::getenv(protocol::end_of_case_variable);
      request = wait_after(std::move(last));
    } else if (request.kind == Request::Kind::inspect) {
      request = wait_after(inspect(request));
    } else if (request.kind == Request::Kind::count) {
      request = wait_after(count_traffic());
    } else {
      return;
    }
  }
}

void Session::serve_turns(Reply ready, const std::function<Reply(const Request&)>& take_turn) {
  turns_served_ = true;
  if (gpu_) {
    ready.reports.push_back({options_.ranks.rank, gpu_->processes()});
  }
  step_seconds_.clear();
  say_how_long_it_runs(ready);
  meter_.find_threads();
  between_turns_ = {};
  if (opening_.profiled) profiler_.tell(Profiler::prepare);
  const bool plain_loop = ready.plain_loop;
  Request request = wait_for_turn(std::move(ready));
  std::optional<HotLoopSampler> sampler;
  if (opening_.seeks_hot_loop && options_.ranks.rank == 0 && !gpu_) sampler.emplace();
  while (request.kind == Request::Kind::turn) {
    const auto turn = [&] {
      return request.profiled
                 ? profile_turn(request, plain_loop, [&] { return take_turn(request); })
                 : take_turn(request);
    };
    if (sampler) sampler->begin_turn();
    Reply reply = gpu_ ? gpu_->watch(turn) : turn();
    if (sampler) sampler->end_turn();
    if (const Sample total = total_of(reply.turn); !std::isfinite(total.seconds)) {
      reply = {Reply::Kind::failed,
               "its time is " + std::to_string(total.seconds) + ", not a number"};
    } else if (total.iterations > 0) {
      step_seconds_.push_back(total.seconds / static_cast<double>(total.iterations));
    }
    reply.seeks_hot_loop = sampler && sampler->needs_more();
    request = wait_for_turn(std::move(reply));
  }
  hot_loop_ = sampler ? HotLoopSampler::hot_loop() : HotLoop();
}

void Session::mark_verified(bool bystander) {
  verified_ = true;
  if (bystander) step_seconds_.clear();
}

protocol::Hello Session::hello() {
  protocol::Hello hello;
  hello.rank = options_.ranks.rank;
  hello.ranks = options_.ranks.size;
  hello.threads = team_size();
  hello.host = host_name();
  hello.cpus = allowed_cpus();

  hello.min_time = min_time_of(options_);
  hello.has_fabric = has_fabric_adapters();
  for (const std::string& name : list_benchmarks(filter_)) {
    const protocol::CaseEntry entry = entry_for(name);
    if (!benchmark_names_.contains(entry.name) && hello.rank == 0) hello.cases.push_back(entry);
    benchmark_names_.emplace(entry.name, name);
  }
  for (protocol::CaseEntry& entry : hello.cases) {
    entry.ambiguous = benchmark_names_.count(entry.name) > 1;
  }
  if (gpu_) gpu_->query(hello);  // Before the probes, which then find its monitor loaded.
  if (const Device* device = needed_device(options_)) hello.gpu_vendor = device->names().vendor;
  if (const auto missing = missing_gpu(options_)) {
    hello.missing_gpu = missing->reason;
    hello.broken_driver = missing->broken_driver;
  }
  if (hello.rank == 0) {
    hello.backend = options_.backend;
    hello.executable = fs::read_symlink("/proc/self/exe");
    Properties hardware = probe_hardware();
    // A host worker's baselines are stored under no GPU but NVIDIA's.
    if (cuda_device().installed_model("/").empty()) hardware.erase("gpu");
    hello.hardware.merge(hardware);
    if (!is_software_known()) hello.software.merge(probe_software());
    hello.software.insert(registry().notes.begin(), registry().notes.end());
    hello.library_paths = loaded_library_paths();
  }
  return hello;
}

Reply Session::open_case() {
  if (benchmark_names_.count(opening_.case_name) != 1) {
    return {Reply::Kind::skipped, "several of its benchmarks have this name"};
  }

  turns_served_ = false;
  verified_ = false;
  refusal_.clear();
  registry().loop_has_waited = false;
  manual_meter_.open_case();
  PlainLoop loop(benchmark_name(), meter_, manual_meter_, first_cpu(), opening_.data_offset);
  Reply ready{Reply::Kind::ready};
  if (opening_.is_known_loop) return serve_plain_loop(loop, ready);
  // A case that calls lockstep::measure serves all its turns within this one run.
  const BenchmarkRun first = loop.run_first(opening_.own_iterations, ready);
  if (verified_ && !refusal_.empty()) return {Reply::Kind::failed, refusal_};
  if (verified_) {
    Reply reply = closed();
    if (!first.sample.work.empty()) reply.turn["step"] = first.sample;
    return reply;
  }
  if (first.status == Status::skipped) return {Reply::Kind::skipped, first.reason};
  if (first.status == Status::failed) return {Reply::Kind::failed, first.reason};

  if ((registry().device.wait || !registry().device.obstacle.empty()) &&
      !registry().loop_has_waited) {
    return {Reply::Kind::failed,
            "its loop cannot be made to wait for the device, so only the launches would be timed\n"
            "Use lockstep::measure, or link the case into the program itself, with Lockstep's "
            "CMake target."};
  }
  if (opening_.cold_cache) {
    return {Reply::Kind::skipped, "--cold-cache needs a case that calls lockstep::measure"};
  }
  ready.iterations_per_step = first.iterations_per_step();
  if (std::isfinite(first.sample.seconds)) ready.turn["step"] = first.sample;
  repetitions_ = first.repetitions;
  return serve_plain_loop(loop, ready);
}

Reply Session::serve_plain_loop(PlainLoop& loop, Reply ready) {
  ready.plain_loop = true;
  try {
    serve_turns(std::move(ready), [&](const Request& turn) { return loop.take_turn(turn); });
  } catch (const DeviceFailure& failure) {
    return {Reply::Kind::failed, failure.what()};
  }
  return closed();
}

void Session::say_how_long_it_runs(Reply& ready) const {
  const std::string& name = benchmark_name();
  ready.min_time = own_min_time(name).value_or(min_time_of(options_));
  ready.is_one_call = own_iterations(name) == 1;
  if (!ready.plain_loop) {
    ready.fixed_steps = std::llround(own_iterations(name).value_or(0));
    return;
  }
  ready.counts_steps = obeys_count(name);
  ready.fixes_iterations = own_iterations(name).has_value();
  if (ready.counts_steps) {
    ready.min_time *= static_cast<double>(repetitions_);
  } else if (own_min_time(name) || own_iterations(name)) {
    ready.min_time = 0;
  }
}

Reply Session::profile_turn(const Request& request, bool plain_loop,
                            const std::function<Reply()>& turn) {
  // On its way to a least time, Google Benchmark runs steps that it does not report.
  const std::string& name = benchmark_name();
  const bool counts = !plain_loop || own_iterations(name) || obeys_count(name) ||
                      (!own_min_time(name) && request.seconds == 0);
  profiler_.tell(Profiler::begin_turn | (counts ? Profiler::with_counts : 0) |
                 (plain_loop ? Profiler::by_benchmark_timer : 0));
  Reply reply = turn();
  profiler_.tell(Profiler::end_turn);
  if (counts)
    counted_steps_ += total_of(reply.turn).iterations + (plain_loop ? 0 : request.warm_up);
  return reply;
}

Reply Session::closed() {
  protocol::RankReport report{options_.ranks.rank};
  std::ranges::sort(step_seconds_);
  if (!step_seconds_.empty()) report.seconds = step_seconds_[step_seconds_.size() / 2];
  report.peak_bytes = peak_resident_bytes();
  constexpr int max_profiled_ranks = 32;
  if (opening_.profiled &&
      options_.ranks.rank % (1 + (options_.ranks.size - 1) / max_profiled_ranks) == 0) {
    report.profile = profiler_.take_report();
    report.counted_steps = counted_steps_;
  }
  Reply reply{Reply::Kind::closed};
  reply.reports.push_back(report);
  reply.hot_loop = hot_loop_;
  reply.background = between_turns_.helpers / between_turns_.wall / team_size();
  return reply;
}

Reply Session::inspect(const Request& request) const {
  Reply reply{Reply::Kind::ready};
  reply.settings = digests_of_settings(request.settings);
  if (options_.ranks.rank == 0) reply.executable_digest = digest_of_file("/proc/self/exe");
  if (request.list_tunables && options_.ranks.rank == 0) reply.tunables = options_.ranks.tunables();
  return reply;
}

Reply Session::count_traffic() const {
  Reply reply{Reply::Kind::ready};
  if (!link_.place().counts_for_host) return reply;
  protocol::RankReport& report = reply.reports.emplace_back();
  report.rank = options_.ranks.rank;
  report.adapters = read_fabric_counters();
  std::ranges::move(read_ethernet_counters(), std::back_inserter(report.adapters));
  return reply;
}

Request Session::wait_after(Reply reply) {
  Request request;
  idle_during([&] { request = link_.answer(std::move(reply)); }, first_cpu());
  return request;
}

Request Session::wait_for_turn(Reply reply) {
  meter_.lap();
  Request request = wait_after(std::move(reply));
  const CpuUse use = meter_.lap();
  between_turns_.wall += use.wall;
  between_turns_.helpers += use.helpers;
  return request;
}

}  // namespace lockstep::worker
