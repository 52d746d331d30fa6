#pragma once

#include <lockstep/gpu.hpp>
#include <lockstep/worker.hpp>
#include <utility>
#include <vector>

/// All ranks, and the messages between them. Without MPI there is one rank, its own neighbour.
namespace lockstep::kernels::world {

/// Starts and ends MPI, for a program with a main of its own.
class Scope {
 public:
  Scope(int& argc, char**& argv);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();  // NOLINT(performance-trivially-destructible): only without MPI.
};

const Ranks& ranks();

inline int rank() {
  return ranks().rank;
}

inline int size() {
  return ranks().size;
}

/// Whether MPI takes the device's buffers as they are.
const GpuAwareness& gpu_awareness();

inline double max(double value) {
  return ranks().max(value);
}

double sum(double value);

/// Every rank's values, in the order of the ranks.
std::vector<double> gather_to_all(const std::vector<double>& values);

/// One shift of data: every rank sends to the neighbour in one direction, and so receives from the
/// opposite one.
struct Route {
  int to = 0;
  int from = 0;

  Route reversed() const { return {from, to}; }
};

/// Tells the receiver how much will come; returns how much will come here.
int exchange_count(const Route& route, int count);

/// A route's part of the send and receive buffers, as [begin, end).
struct Transfer {
  Route route;
  std::pair<int, int> sent;
  std::pair<int, int> received;
};

/// Completes the transfers to other ranks. The pointers go to MPI as they are.
void exchange_with_others(const double* send, double* receive,
                          const std::vector<Transfer>& transfers);

}  // namespace lockstep::kernels::world
