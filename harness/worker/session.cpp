#include "worker/session.hpp"

#include <algorithm>

#include "machine/hardware.hpp"
#include "machine/placement.hpp"
#include "machine/software.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/idle.hpp"
#include "worker/registry.hpp"

namespace lockstep::worker {
namespace {

using protocol::Reply;
using protocol::Request;

Reply reply_of(Reply::Kind kind, std::string reason = {}) {
  Reply reply;
  reply.kind = kind;
  reply.reason = std::move(reason);
  return reply;
}

Reply reply_of(const BenchmarkRun& run) {
  if (run.status == Status::skipped) return reply_of(Reply::Kind::skipped, run.reason);
  if (run.status == Status::failed) return reply_of(Reply::Kind::failed, run.reason);
  Reply reply = reply_of(Reply::Kind::sampled);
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
  Request request = wait_after(encode(hello()));
  while (request.kind == Request::Kind::open) {
    opening_ = request;
    request = wait_after(encode(serve_case(benchmark_names_.at(request.case_name))));
  }
}

void Session::serve_turns(Reply ready, const std::function<Reply(const Request&)>& take_turn) {
  turns_served_ = true;
  if (gpu_) {
    cuda::synchronize();
    ready.gpu_processes = gpu_->processes();
  }
  Request request = wait_after(encode(ready));
  while (request.kind == Request::Kind::turn) {
    const auto turn = [&] { return take_turn(request); };
    request = wait_after(encode(gpu_ ? gpu_->watch(turn) : turn()));
  }
}

protocol::Hello Session::hello() {
  protocol::Hello hello;
  hello.rank = options_.ranks.rank;
  hello.ranks = options_.ranks.size;
  hello.threads = team_size();
  hello.host = host_name();
  hello.cpus = allowed_cpus();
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
  const BenchmarkRun first = run_benchmark(benchmark_name, 1);
  if (verified_) return reply_of(Reply::Kind::closed);
  if (first.status != Status::measured) return reply_of(first);

  if (opening_.cold_cache) {
    return reply_of(Reply::Kind::skipped, "--cold-cache needs a case that calls lockstep::measure");
  }
  try {  // Any other is run afresh for each turn.
    serve_turns(reply_of(Reply::Kind::ready), [&](const Request& turn) {
      options_.ranks.barrier();
      return reply_of(run_benchmark(benchmark_name, turn.iterations));
    });
  } catch (const cuda::Failure& failure) {
    return reply_of(Reply::Kind::failed, failure.what());
  }
  return reply_of(Reply::Kind::closed);
}

Request Session::wait_after(const std::string& line) {
  std::string answer;
  idle_during([&] { answer = link_.exchange(line); }, opening_.first_cpu);
  return protocol::decode<Request>(answer);
}

}  // namespace lockstep::worker
