# The kernels' answers, on the back end that they were built for.
find_program(LOCKSTEP_LAMMPS NAMES lmp lmp_serial lmp_mpi)
find_path(LOCKSTEP_LAMMPS_POTENTIALS SiC.tersoff HINTS ENV LAMMPS_POTENTIALS
  PATH_SUFFIXES share/lammps/potentials)
mark_as_advanced(LOCKSTEP_LAMMPS LOCKSTEP_LAMMPS_POTENTIALS)
lockstep_test_program(kernel-tests WITH_KOKKOS
  SOURCES main.cpp halo_test.cpp lammps_test.cpp
    potential_test.cpp primitives_test.cpp tersoff_test.cpp
  LIBRARIES lockstep_kernel_atomics lockstep_kernel_dispatch lockstep_kernel_halo
    lockstep_kernel_memory lockstep_kernel_patterns lockstep_kernel_tersoff lockstep_kernel_views)
lockstep_compile_with_kokkos(kernel-tests)
target_compile_definitions(kernel-tests PRIVATE
  LAMMPS="${LOCKSTEP_LAMMPS}" LAMMPS_POTENTIALS="${LOCKSTEP_LAMMPS_POTENTIALS}")

# kernel_test(<name> <filter> <ranks> <threads>)
function(kernel_test name filter ranks threads)
  set(command $<TARGET_FILE:kernel-tests> --gtest_filter=${filter})
  if(ranks GREATER 1)
    list(PREPEND command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  endif()
  set(name kernels.${name}/ranks:${ranks}/threads:${threads})
  add_test(NAME ${name} COMMAND ${command})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 RUN_SERIAL ON
    ENVIRONMENT "${mpi_environment};OMP_NUM_THREADS=${threads};OMP_PROC_BIND=false")
endfunction()

kernel_test(lammps Lammps.* 1 2)
kernel_test(own -Lammps.* 1 2)
set(rank_counts 1)
if(LOCKSTEP_ENABLE_MPI)
  set(rank_counts 1 2 3 4)
  if(kokkos_device)
    set(rank_counts 1 2)
  endif()
endif()
foreach(ranks IN LISTS rank_counts)
  kernel_test(lammps Lammps.* ${ranks} 1)
  kernel_test(own -Lammps.* ${ranks} 1)
endforeach()
