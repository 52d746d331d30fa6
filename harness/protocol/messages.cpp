#include "protocol/messages.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sample, iterations, seconds, phases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Workload, revision, attributes)

namespace protocol {

NLOHMANN_JSON_SERIALIZE_ENUM(Request::Kind, {{Request::Kind::unknown, nullptr},
                                             {Request::Kind::open, "open"},
                                             {Request::Kind::turn, "turn"},
                                             {Request::Kind::close, "close"},
                                             {Request::Kind::quit, "quit"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Reply::Kind, {{Reply::Kind::unknown, nullptr},
                                           {Reply::Kind::ready, "ready"},
                                           {Reply::Kind::sampled, "sampled"},
                                           {Reply::Kind::closed, "closed"},
                                           {Reply::Kind::skipped, "skipped"},
                                           {Reply::Kind::failed, "failed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CaseEntry, name, large)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Hello, protocol, rank, ranks, threads, host, cpus,
                                                gpu, gpu_arch, sees_throttling, missing_gpu,
                                                backend, executable, hardware, software,
                                                library_paths, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Request, kind, case_name, first_cpu, cold_cache,
                                                iterations, warm_up, rewind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reply, kind, reason, workload, replay_steps,
                                                gpu_processes, turn, throttling)

template <class Message>
std::string encode(const Message& message) {
  return nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Message>
Message decode(const std::string& line) {
  try {
    return nlohmann::json::parse(line).get<Message>();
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
