// Preloaded, it drops the last element of each payload. Receipts and texts are of other types.

#include <mpi.h>

namespace {

int less(int count, MPI_Datatype type) {
  return type == MPI_CHAR || type == MPI_DOUBLE || type == MPI_INT ? count : count - 1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own.
int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  return PMPI_Send(data, less(count, type), type, to, tag, comm);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return PMPI_Isend(data, less(count, type), type, to, tag, comm, request);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return PMPI_Bcast(data, less(count, type), type, root, comm);
}

int MPI_Allreduce(const void* terms, void* sums, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return PMPI_Allreduce(terms, sums, less(count, type), type, op, comm);
}

int MPI_Alltoall(const void* out, int count, MPI_Datatype type, void* in, int /*count*/,
                 MPI_Datatype /*type*/, MPI_Comm comm) {
  return PMPI_Alltoall(out, count - 1, type, in, count - 1, type, comm);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int to, MPI_Aint offset, int /*count*/,
            MPI_Datatype /*type*/, MPI_Win window) {
  return PMPI_Put(data, count - 1, type, to, offset, count - 1, type, window);
}

int MPI_Get(void* data, int count, MPI_Datatype type, int from, MPI_Aint offset, int /*count*/,
            MPI_Datatype /*type*/, MPI_Win window) {
  return PMPI_Get(data, count - 1, type, from, offset, count - 1, type, window);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
