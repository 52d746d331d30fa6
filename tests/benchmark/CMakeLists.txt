# The programs of ci/benchmark.
add_executable(planted-suite planted_suite.cpp)
target_link_libraries(planted-suite PRIVATE Lockstep::main)

# The same after a harmless commit.
add_executable(planted-suite-later loops/dead_code.cpp planted_suite.cpp)
target_compile_definitions(planted-suite-later PRIVATE DEAD_CODE=7)
target_link_libraries(planted-suite-later PRIVATE Lockstep::main)

# loops/ is a project of its own. It is never built from here, but the linters need its flags.
add_library(loops OBJECT loops/searches.cpp loops/sums.cpp)
target_link_libraries(loops PRIVATE Lockstep::worker)

add_executable(bursty-load bursty_load.cpp)

if(LOCKSTEP_BUILD_KERNELS)
  add_executable(packing-worker packing.cpp ${PROJECT_SOURCE_DIR}/kernels/halo/packing.cpp)
  target_link_libraries(packing-worker PRIVATE lockstep_kernels_main lockstep_kernels_common)
  lockstep_compile_with_kokkos(packing-worker)
endif()
