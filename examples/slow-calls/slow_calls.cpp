// Preloaded, it makes each send, receive and allreduce wait $SLOW_CALLS_NS nanoseconds first.

#include <mpi.h>

#include <chrono>
#include <cstdlib>

namespace {

template <class Call, class... Arguments>
int slowly(Call call, Arguments... arguments) {
  using Clock = std::chrono::steady_clock;
  static const char* const setting = std::getenv("SLOW_CALLS_NS");
  static const std::chrono::nanoseconds cost(
      setting == nullptr ? 0 : std::strtol(setting, nullptr, 10));
  for (const auto end = Clock::now() + cost; Clock::now() < end;) continue;
  return call(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own.
int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  return slowly(PMPI_Send, data, count, type, to, tag, comm);
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
  return slowly(PMPI_Recv, data, count, type, from, tag, comm, status);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return slowly(PMPI_Isend, data, count, type, to, tag, comm, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return slowly(PMPI_Irecv, data, count, type, from, tag, comm, request);
}

int MPI_Allreduce(const void* terms, void* sums, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return slowly(PMPI_Allreduce, terms, sums, count, type, op, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
