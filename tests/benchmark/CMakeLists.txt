# The programs of ci/benchmark.
add_executable(planted-suite planted_suite.cpp)
target_link_libraries(planted-suite PRIVATE Lockstep::main)

add_executable(bursty-load bursty_load.cpp)

if(LOCKSTEP_BUILD_KERNELS)
  add_executable(packing-worker packing.cpp ${PROJECT_SOURCE_DIR}/kernels/halo/packing.cpp)
  target_link_libraries(packing-worker PRIVATE lockstep_kernels_main lockstep_kernels_common)
endif()
