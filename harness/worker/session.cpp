#include "worker/session.hpp"

#include <algorithm>
#include <iterator>

#include "machine/hardware.hpp"
#include "machine/network.hpp"
#include "machine/placement.hpp"
#include "machine/software.hpp"
#include "machine/this_process.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/idle.hpp"
#include "worker/registry.hpp"

namespace lockstep::worker {
namespace {

using protocol::Reply;
using protocol::Request;

Reply reply_of(const BenchmarkRun& run) {
  if (run.status == Status::skipped) return {Reply::Kind::skipped, run.reason};
  if (run.status == Status::failed) return {Reply::Kind::failed, run.reason};
  Reply reply{Reply::Kind::sampled};
  reply.turn["step"] = run.sample;
  return reply;
}

protocol::CaseEntry entry_for(const std::string& benchmark_name) {
  for (const AddedCase& added : registry().cases) {
    if (added.name + std::string(added_case_suffix) == benchmark_name) {
      return {added.name, added.size == Size::large};
    }
  }
  return {benchmark_name, false};
}

}  // namespace

Session::Session(const protocol::Invitation& invitation, WorkerOptions options)
    : link_(invitation), options_(std::move(options)) {
  if (needs_gpu(options_) && cuda::absence().empty()) gpu_.emplace();
}

void Session::serve() {
  const protocol::Hello introduction = hello();
  Request request;
  idle_during([&] { request = link_.introduce(introduction); }, 0);
  while (true) {
    if (request.kind == Request::Kind::open) {
      opening_ = request;
      request = wait_after(serve_case(benchmark_names_.at(request.case_name)));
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
    cuda::synchronize();
    ready.reports.push_back({options_.ranks.rank, gpu_->processes()});
  }
  step_seconds_.clear();
  Request request = wait_after(std::move(ready));
  while (request.kind == Request::Kind::turn) {
    const auto turn = [&] { return take_turn(request); };
    Reply reply = gpu_ ? gpu_->watch(turn) : turn();
    if (const Sample total = total_of(reply.turn); total.iterations > 0) {
      step_seconds_.push_back(total.seconds / static_cast<double>(total.iterations));
    }
    request = wait_after(std::move(reply));
  }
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
  hello.relays = true;
  hello.has_fabric = has_fabric_adapters();
  for (const std::string& name : list_benchmarks()) {
    const protocol::CaseEntry entry = entry_for(name);
    if (benchmark_names_.emplace(entry.name, name).second && hello.rank == 0) {
      hello.cases.push_back(entry);
    }
  }
  if (gpu_) gpu_->introduce(hello);  // Before the probes, which then find NVML loaded.
  hello.missing_gpu = missing_gpu(options_);
  if (hello.rank == 0) {
    hello.backend = options_.backend;
    hello.executable = fs::read_symlink("/proc/self/exe");
    hello.hardware.merge(probe_hardware());
    hello.software.merge(probe_software());
    hello.software.insert(registry().notes.begin(), registry().notes.end());
    hello.library_paths = loaded_library_paths();
  }
  return hello;
}

Reply Session::serve_case(const std::string& benchmark_name) {
  turns_served_ = false;
  verified_ = false;
  // A case that calls lockstep::measure serves all its turns within this one run.
  const BenchmarkRun first = run_benchmark_once(benchmark_name);
  if (verified_) return closed();
  if (first.status != Status::measured) return reply_of(first);

  if (opening_.cold_cache) {
    return {Reply::Kind::skipped, "--cold-cache needs a case that calls lockstep::measure"};
  }
  try {  // Any other is run afresh for each turn.
    serve_turns({Reply::Kind::ready}, [&](const Request& turn) {
      options_.ranks.barrier();
      BenchmarkRun run = run_benchmark(benchmark_name, turn.iterations);
      if (run.status == Status::skipped) run.status = Status::failed;  // It did run before.
      return reply_of(run);
    });
  } catch (const cuda::Failure& failure) {
    return {Reply::Kind::failed, failure.what()};
  }
  return closed();
}

Reply Session::closed() {
  protocol::RankReport report{options_.ranks.rank};
  std::ranges::sort(step_seconds_);
  if (!step_seconds_.empty()) report.seconds = step_seconds_[step_seconds_.size() / 2];
  report.peak_bytes = peak_resident_bytes();
  Reply reply{Reply::Kind::closed};
  reply.reports.push_back(report);
  return reply;
}

Reply Session::inspect(const Request& request) const {
  Reply reply{Reply::Kind::ready};
  reply.settings = digests_of_settings(request.settings);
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
  idle_during([&] { request = link_.answer(std::move(reply)); },
              opening_.first_cpu + link_.place().cpu_offset);
  return request;
}

}  // namespace lockstep::worker
