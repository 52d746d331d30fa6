#include "worker/protocol/messages.hpp"

#include <nlohmann/json.hpp>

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
                                                data_offset, profiled, iterations, warm_up, rewind,
                                                seconds, sharing, slot, slots, settings,
                                                list_tunables, parent, children, cpu_offset,
                                                counts_for_host)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RankReport, rank, gpu_processes, seconds,
                                                peak_bytes, adapters, profile, counted_steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reply, kind, reason, rank, ranks, reports, stack,
                                                workload, replay_steps, iterations_per_step,
                                                plain_loop, counts_steps, min_time, fixed_steps,
                                                fixes_iterations, is_one_call, background, sharing,
                                                turn, throttling, settings, tunables, invitation,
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
