# What the CUDA build can prove without a GPU. The other tests run in the host presets, and those
# that need a GPU are in ci/gpu-check.
lockstep_test_program(cuda-tests
  SOURCES block_size_test.cpp capture_test.cpp kernels_test.cpp project_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json lockstep_cli)
target_compile_definitions(cuda-tests PRIVATE ${test_definitions}
  NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" KOKKOS_DIR="${kokkos_package_dir}"
  KOKKOS_COMPILER="${Kokkos_CXX_COMPILER}" DRIVER_STUB="${CUDA_cuda_driver_LIBRARY}")

add_executable(kokkos-block-sizes kokkos_block_sizes.cpp)
lockstep_compile_with_kokkos(kokkos-block-sizes)
target_include_directories(kokkos-block-sizes PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(kokkos-block-sizes PRIVATE Kokkos::kokkos)

if(NOT "CUDA" IN_LIST Kokkos_DEVICES)
  # A host build only gives clang-tidy, which cannot read nvcc's commands, those of these sources.
  target_sources(kokkos-block-sizes PRIVATE project/bench.cpp project/physics.cpp)
  lockstep_capture_resources(kokkos-block-sizes)
  return()
endif()
add_dependencies(cuda-tests lockstep lockstep-kernels kokkos-block-sizes)
gtest_discover_tests(cuda-tests TEST_PREFIX cuda. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
