# What the HIP build can prove without a GPU.
find_path(LOCKSTEP_HIP_HEADERS hip/hip_runtime_api.h HINTS ENV ROCM_PATH PATH_SUFFIXES include REQUIRED)
find_path(LOCKSTEP_SMI_HEADERS rocm_smi/rocm_smi.h HINTS ENV ROCM_PATH PATH_SUFFIXES include REQUIRED)
mark_as_advanced(LOCKSTEP_HIP_HEADERS LOCKSTEP_SMI_HEADERS)
foreach(library amdhip64 rocm_smi64)
  add_library(${library} MODULE stand_in_${library}.cpp)
  target_compile_definitions(${library} PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(${library} SYSTEM PRIVATE ${LOCKSTEP_HIP_HEADERS} ${LOCKSTEP_SMI_HEADERS})
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
endforeach()
add_executable(amd-worker worker.cpp)
target_link_libraries(amd-worker PRIVATE Lockstep::worker)

lockstep_test_program(hip-tests SOURCES code_object_test.cpp device_test.cpp kernels_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(hip-tests PRIVATE ${test_definitions})
add_dependencies(hip-tests lockstep lockstep-kernels amd-worker amdhip64 rocm_smi64)
gtest_discover_tests(hip-tests TEST_PREFIX hip. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
