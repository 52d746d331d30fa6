# Finds MPI, also where the compiler is itself the wrapper (mpicxx, Cray's CC), and sets
# LOCKSTEP_GATE_LAUNCHER, the command that starts the ranks of the kernels' gate.
set(LOCKSTEP_LAUNCHER "" CACHE STRING "Starts the gate's ranks; empty means 2 ranks under mpiexec")
set(LOCKSTEP_GATE_LAUNCHER "${LOCKSTEP_LAUNCHER}")

if(LOCKSTEP_ENABLE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  if(NOT MPI_FOUND)
    message(FATAL_ERROR "MPI was not found. Load its module, set CXX=mpicxx, "
                        "or go without: -DLOCKSTEP_ENABLE_MPI=OFF.")
  endif()
  if(NOT LOCKSTEP_LAUNCHER)
    string(JOIN " " LOCKSTEP_GATE_LAUNCHER
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
  endif()
endif()
