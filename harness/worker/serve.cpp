#include "worker/serve.hpp"

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "base/launchers.hpp"
#include "base/text.hpp"
#include "worker/registry.hpp"
#include "worker/session.hpp"

namespace lockstep::worker {

void take_control(const WorkerOptions& options) {
  registry().is_in_control = true;
  registry().ranks = options.ranks;
  registry().device = device_wait_for(options);
}

std::string take_endpoint() {
  std::string endpoint;
  for (const std::string& name : forwarded_names(protocol::endpoint_variable)) {
    if (endpoint.empty()) endpoint = environment_value(name.c_str());
    ::unsetenv(name.c_str());
  }
  return endpoint;
}

void serve_harness(const std::string& endpoint, const WorkerOptions& options,
                   const std::string& filter) {
  try {
    register_added_cases(true);
    Session session(protocol::parse_endpoint(endpoint), options, filter);
    registry().session = &session;
    session.serve();
    registry().session = nullptr;
  } catch (const Error& error) {
    give_up(error);
  }
}

void give_up(const Error& error) {
  constexpr std::chrono::milliseconds time_to_forward_output{
      500};  // srun drops what is on its way.
  std::cerr << protocol::rank_error_prefix << error.full_text() << '\n';
  std::this_thread::sleep_for(time_to_forward_output);
  std::_Exit(static_cast<int>(error.code()));
}

}  // namespace lockstep::worker
