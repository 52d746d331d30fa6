#include <mpi.h>

#include <lockstep/mpi.hpp>
#include <numeric>

#include "common/kokkos.hpp"
#include "common/world.hpp"

namespace lockstep::kernels::world {

Scope::Scope(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
}

Scope::~Scope() {
  MPI_Finalize();
}

const Ranks& ranks() {
  static const Ranks all = mpi_ranks();
  return all;
}

const GpuAwareness& gpu_awareness() {
  static const GpuAwareness answer = mpi_gpu_awareness(Device::name(), mpi_library(), mpi_switch);
  return answer;
}

double sum(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

std::vector<double> gather_to_all(const std::vector<double>& values) {
  const int count = static_cast<int>(values.size());
  std::vector<int> counts(size());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  std::vector<double> all(offsets.back() + counts.back());
  MPI_Allgatherv(values.data(), count, MPI_DOUBLE, all.data(), counts.data(), offsets.data(),
                 MPI_DOUBLE, MPI_COMM_WORLD);
  return all;
}

int exchange_count(const Route& route, int count) {
  MPI_Sendrecv_replace(&count, 1, MPI_INT, route.to, 0, route.from, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  return count;
}

void exchange_with_others(const double* send, double* receive,
                          const std::vector<Transfer>& transfers) {
  // One rank can be the neighbour in several directions, so a transfer's place is its tag.
  const int count = static_cast<int>(transfers.size());
  std::vector<MPI_Request> requests;
  requests.reserve(2 * transfers.size());
  for (int tag = 0; tag < count; ++tag) {
    const auto [begin, end] = transfers[tag].received;
    if (transfers[tag].route.from == rank()) continue;
    MPI_Irecv(receive + begin, end - begin, MPI_DOUBLE, transfers[tag].route.from, tag,
              MPI_COMM_WORLD, &requests.emplace_back());
  }
  for (int tag = 0; tag < count; ++tag) {
    const auto [begin, end] = transfers[tag].sent;
    if (transfers[tag].route.to == rank()) continue;
    MPI_Isend(send + begin, end - begin, MPI_DOUBLE, transfers[tag].route.to, tag, MPI_COMM_WORLD,
              &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace lockstep::kernels::world
