# What the CUDA build can prove without a GPU. The other tests run in the host presets, and those
# that need a GPU are in ci/gpu-check.
lockstep_test_program(cuda-tests SOURCES capture_test.cpp kernels_test.cpp project_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(cuda-tests PRIVATE ${test_definitions}
  NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" KOKKOS_DIR="${kokkos_package_dir}")
add_dependencies(cuda-tests lockstep lockstep-kernels lockstep-kernels-2017)
gtest_discover_tests(cuda-tests TEST_PREFIX cuda. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
