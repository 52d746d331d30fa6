# A user's project, built against the installed Lockstep. Its kernels are all in libraries: plain
# CUDA in a shared one and, if it is given a Kokkos, Kokkos kernels in a static one.
cmake_minimum_required(VERSION 4.4)
project(GpuCustomer LANGUAGES CXX CUDA)
find_package(Lockstep REQUIRED)
enable_testing()

add_executable(bench bench.cpp)
lockstep_capture_resources(bench)
lockstep_add_gate(NAME gate WORKER bench RESOURCES_ONLY)

add_library(plain SHARED plain.cu)
target_link_libraries(bench PRIVATE plain Lockstep::main)

if(Kokkos_DIR)
  find_package(Kokkos REQUIRED)
  add_library(physics STATIC physics.cpp)
  target_link_libraries(physics PRIVATE Kokkos::kokkos)
  target_link_libraries(bench PRIVATE physics)
  target_link_options(bench PRIVATE LINKER:--undefined=physics)
endif()
