add_executable(ranks-worker worker.cpp)
target_link_libraries(ranks-worker PRIVATE Lockstep::worker MPI::MPI_CXX)
foreach(cost 1 2)
  add_executable(last-rank-${cost} last_rank.cpp)
  target_compile_definitions(last-rank-${cost} PRIVATE COST=${cost})
  target_link_libraries(last-rank-${cost} PRIVATE Lockstep::worker MPI::MPI_CXX)
endforeach()
add_library(lossy-mpi MODULE lossy.cpp)
target_link_libraries(lossy-mpi PRIVATE MPI::MPI_CXX)

execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE mpi_version ERROR_QUIET)
string(REGEX MATCH "OpenRTE|Open MPI" open_mpi "${mpi_version}")

lockstep_test_program(mpi-tests
  SOURCES cases_test.cpp hosts_test.cpp incidents_test.cpp ranks_test.cpp settings_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(mpi-tests PRIVATE ${test_definitions} MPIEXEC="${launcher}"
  OPEN_MPI=$<BOOL:${open_mpi}> LOSSY_MPI="$<TARGET_FILE:lossy-mpi>")
add_dependencies(mpi-tests lockstep lockstep-kernels lockstep-kernels-planted lossy-mpi ranks-worker
  last-rank-1 last-rank-2 slow-calls own-main-unlinked)
lockstep_discover_tests(mpi-tests mpi. SLOW TimedIncident.* TimedSlurm.TheExample* TimedSlurm.Srun*
  TimedHosts.ASlowerKernel* TimedRanks.Memory*)
