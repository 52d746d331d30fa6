#pragma once

#include <lockstep/worker.hpp>
#include <utility>
#include <vector>

#include "common/kokkos.hpp"

/// All ranks, and the messages between them. Without MPI there is one rank, its own neighbour.
namespace lockstep::kernels::world {

/// Starts and ends MPI.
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

/// Completes all transfers between two views in any memory space. All ranks list theirs in the same
/// order. A transfer to oneself is a copy.
template <class View>
void exchange(const View& send, const View& receive, const std::vector<Transfer>& transfers) {
  Kokkos::fence();  // MPI does not wait for the kernel that packed.
  exchange_with_others(send.data(), receive.data(), transfers);
  for (const Transfer& transfer : transfers) {
    if (transfer.route.to == rank()) {
      Kokkos::deep_copy(Kokkos::subview(receive, transfer.received),
                        Kokkos::subview(send, transfer.sent));
    }
  }
}

/// A single transfer, from and to the start of the buffers.
inline void shift(const Route& route, const Doubles& send, int sent, const Doubles& receive,
                  int received) {
  exchange(send, receive, {{route, {0, sent}, {0, received}}});
}

}  // namespace lockstep::kernels::world
