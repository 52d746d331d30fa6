#pragma once

#include <atomic>
#include <string>

/// Interrupts the busy threads about 5,000 times a second, and notes where they are. A timer on the
/// wall clock needs no privileges, and one on CPU time would tick only 250 times.
namespace lockstep::profiler::sampler {

/// `label` names the Kokkos kernel that is running, and may be null.
void prepare(const std::atomic<const char*>* label);

/// The first call picks the threads that have worked since `prepare`.
void arm();
void disarm();

/// Interruptions count only while this is on.
void record(bool on);

/// Lines as explain/samples.cpp reads them.
std::string report();

}  // namespace lockstep::profiler::sampler
