#pragma once

#include <lockstep/worker.hpp>
#include <string>

#include "base/error.hpp"

namespace lockstep::worker {

/// Sets the registry up for Lockstep to run the benchmarks.
void take_control(const WorkerOptions& options);

/// The result is empty unless the harness started this process. The program's own children do not
/// inherit it.
std::string take_endpoint();

/// Serves turns of the benchmarks that `filter` selects, until the harness has had enough.
void serve_harness(const std::string& endpoint, const WorkerOptions& options,
                   const std::string& filter);

/// Tells the harness, and ends the process. Returning would lead to MPI_Finalize, and a wait for
/// ranks that are waiting for this one.
[[noreturn]] void give_up(const Error& error);

}  // namespace lockstep::worker
