#include "worker/protocol/messages.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"

namespace lockstep {

// NOLINTBEGIN(misc-use-internal-linkage): nlohmann finds these by their argument.
void to_json(nlohmann::json& json, const Sample& sample) {
  json = {{"iterations", sample.iterations},
          {"seconds", sample.seconds},
          {"phases", sample.phases},
          {"delay", sample.delay},
          {"crowding", sample.self_contention},
          {"counters", sample.counters},
          {"work", sample.work}};
}

void from_json(const nlohmann::json& json, Sample& sample) {
  sample = {json.at("iterations"),
            json.at("seconds"),
            json.at("phases"),
            json.at("delay"),
            json.at("crowding"),
            json.value("counters", CounterValues()),
            json.value("work", CounterValues())};
}
// NOLINTEND(misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Workload, revision, attributes, threshold,
                                                turn_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(HotLoop, address, code, pointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(AdapterCounters, name, fabric, up, default_route,
                                                readable, unit, sent, received)

namespace protocol {

NLOHMANN_JSON_SERIALIZE_ENUM(Request::Kind, {{Request::Kind::unknown, nullptr},
                                             {Request::Kind::open, "open"},
                                             {Request::Kind::turn, "turn"},
                                             {Request::Kind::close, "close"},
                                             {Request::Kind::quit, "quit"},
                                             {Request::Kind::inspect, "inspect"},
                                             {Request::Kind::listen, "listen"},
                                             {Request::Kind::join, "join"},
                                             {Request::Kind::count, "count"},
                                             {Request::Kind::status_request, "roll_call"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Reply::Kind, {{Reply::Kind::unknown, nullptr},
                                           {Reply::Kind::ready, "ready"},
                                           {Reply::Kind::sampled, "sampled"},
                                           {Reply::Kind::closed, "closed"},
                                           {Reply::Kind::skipped, "skipped"},
                                           {Reply::Kind::failed, "failed"},
                                           {Reply::Kind::divided, "divided"},
                                           {Reply::Kind::idle, "idle"},
                                           {Reply::Kind::busy, "busy"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CaseEntry, name, large, ambiguous)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, protocol, rank, ranks, threads, host, cpus, gpu, gpu_arch,
                                   sees_throttling, missing_gpu, broken_driver, gpu_vendor,
                                   has_fabric, min_time, backend, executable, hardware, software,
                                   library_paths, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Request, kind, case_name, first_cpu, cold_cache,
                                                data_offset, profiled, seeks_hot_loop,
                                                is_known_loop, own_iterations, iterations, warm_up,
                                                rewind, seconds, sharing, slot, slots, settings,
                                                list_tunables, parent, children, cpu_offset,
                                                counts_for_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RankReport, rank, gpu_processes, seconds,
                                                peak_bytes, adapters, profile, counted_steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reply, kind, reason, rank, ranks, reports, stack,
                                                workload, replay_steps, iterations_per_step,
                                                plain_loop, counts_steps, min_time, fixed_steps,
                                                fixes_iterations, is_one_call, is_shortened,
                                                background, hot_loop, seeks_hot_loop, sharing, turn,
                                                throttling, settings, tunables, invitation,
                                                executable_digest)

template <class Message>
std::string encode(const Message& message) {
  return nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Message>
Message decode(const std::string& line) {
  try {
    return nlohmann::json::parse(line).get<Message>();
  } catch (const nlohmann::json::out_of_range& missing) {
    throw MissingField(ExitCode::failed,
                       std::string("a message was incomplete: ") + missing.what());
  } catch (const nlohmann::json::exception& error) {
    throw Error(ExitCode::failed, std::string("a message was unreadable: ") + error.what());
  }
}

template std::string encode(const Hello&);
template std::string encode(const Request&);
template std::string encode(const Reply&);
template Hello decode(const std::string&);
template Request decode(const std::string&);
template Reply decode(const std::string&);

}  // namespace protocol

}  // namespace lockstep

namespace lockstep::protocol {
namespace {

/// Ranks wait for each other, so a rank that was delayed and still finished with the slowest is
/// what made that one slow.
void keep_slowest(Sample& kept, const Sample& other) {
  const bool is_slower = other.seconds * static_cast<double>(kept.iterations) >=
                         kept.seconds * static_cast<double>(other.iterations);
  const Sample& slow = is_slower ? other : kept;
  const Sample& fast = is_slower ? kept : other;
  const double lead = fast.iterations == slow.iterations ? slow.seconds - fast.seconds : fast.delay;
  kept.delay = std::max(slow.delay, fast.delay - lead);
  kept.self_contention = std::max(slow.self_contention, fast.self_contention);
  kept.iterations = slow.iterations;
  kept.seconds = slow.seconds;
}

}  // namespace

void merge(Reply& total, Reply other) {
  if (other.rank < total.rank) std::swap(total, other);
  if (total.kind != other.kind) total.kind = Reply::Kind::divided;
  if (total.reason.empty()) total.reason = other.reason;
  if (total.throttling.empty()) total.throttling = other.throttling;
  total.sharing = std::min(total.sharing, other.sharing);
  total.background = std::max(total.background, other.background);
  total.reports.insert(total.reports.end(), other.reports.begin(), other.reports.end());

  const double share = 1.0 * other.ranks / (total.ranks + other.ranks);
  total.ranks += other.ranks;
  for (auto& stratum : total.turn) {
    for (auto& phase : stratum.second.phases) phase.second *= 1 - share;
  }
  for (const auto& [stratum, sample] : other.turn) {
    Sample& slowest = total.turn[stratum];
    keep_slowest(slowest, sample);
    for (const auto& [phase, seconds] : sample.phases) slowest.phases[phase] += share * seconds;
  }
}

}  // namespace lockstep::protocol
