# The device path, run for real. Any SYCL device will do, the CPU's too.
add_executable(launches-worker launches.cpp)
target_link_libraries(launches-worker PRIVATE Kokkos::kokkos Lockstep::kokkos_main)
target_compile_definitions(launches-worker PRIVATE LOCKSTEP_WITH_MPI=0)
add_executable(own-queue-worker own_queue.cpp)
target_link_libraries(own-queue-worker PRIVATE Kokkos::kokkos Lockstep::main) # Kokkos for its flags.
foreach(worker launches-worker own-queue-worker)
  target_compile_options(${worker} PRIVATE -Wno-unknown-warning-option)
  lockstep_compile_with_kokkos(${worker})
endforeach()

lockstep_test_program(sycl-tests SOURCES sycl_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(sycl-tests PRIVATE ${test_definitions} MPIEXEC="${launcher}")
add_dependencies(sycl-tests lockstep lockstep-kernels-planted launches-worker own-queue-worker)
gtest_discover_tests(sycl-tests TEST_PREFIX sycl. DISCOVERY_MODE PRE_TEST
  PROPERTIES RUN_SERIAL ON TIMEOUT 600)
add_subdirectory(../kernels kernels)
