include(GoogleTest)
set(LOCKSTEP_NOISE_SAMPLES "" CACHE PATH "Folder of recorded timings to test the statistics on")
set(LOCKSTEP_RESULT_SAMPLES "" CACHE PATH "Folder of other people's results to test the readers on")
set(LOCKSTEP_SECOND_BENCHMARK "" CACHE PATH "Install of another Google Benchmark to test the workers with")

# Optimising the tests themselves would only make them slow to compile.
function(lockstep_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 test WITH_KOKKOS "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  # A device's compiler may not know C++23.
  target_compile_features(${name} PRIVATE cxx_std_$<IF:$<BOOL:${test_WITH_KOKKOS}>,20,23>)
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/harness)
  target_link_libraries(${name} PRIVATE lockstep_test_support GTest::gmock ${test_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# lockstep_discover_tests(<program> <prefix> SLOW <test>...)
# A test whose suite's name starts with Timed asserts something of a real time, and runs alone. The slow
# ones get that label, for the sanitizers to leave them out.
function(lockstep_discover_tests program prefix)
  cmake_parse_arguments(PARSE_ARGV 2 tests "" "" SLOW)
  set(shared TEST_PREFIX ${prefix} DISCOVERY_MODE PRE_TEST)
  string(JOIN ":" slow ${tests_SLOW})
  gtest_discover_tests(${program} ${shared} TEST_FILTER -Timed*:${slow} PROPERTIES TIMEOUT 300)
  gtest_discover_tests(${program} ${shared} TEST_FILTER Timed*-${slow} PROPERTIES RUN_SERIAL ON TIMEOUT 300)
  gtest_discover_tests(${program} ${shared} TEST_FILTER ${slow}-Timed* PROPERTIES TIMEOUT 900 LABELS slow)
  list(FILTER tests_SLOW INCLUDE REGEX "^Timed")
  string(JOIN ":" slow_and_timed ${tests_SLOW})
  gtest_discover_tests(${program} ${shared} TEST_FILTER ${slow_and_timed}
    PROPERTIES RUN_SERIAL ON TIMEOUT 900 LABELS slow)
endfunction()

add_library(lockstep_test_support STATIC helpers/scratch.cpp)
target_compile_features(lockstep_test_support PRIVATE cxx_std_23)
target_include_directories(lockstep_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/harness)
target_link_libraries(lockstep_test_support PUBLIC lockstep_base)

set(test_definitions
  BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" BUILD_DIR="${PROJECT_BINARY_DIR}"
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" COMPILER="${CMAKE_CXX_COMPILER}"
  COMPILER_FLAGS="${CMAKE_CXX_FLAGS}" GENERATOR="${CMAKE_GENERATOR}")

# Tests may need more ranks than there are cores, and may run as root in a container. Open MPI
# starts three times as fast if it need not look for fabrics.
set(mpi_environment OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_MCA_pml=ob1
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
set(launcher "")
if(LOCKSTEP_BUILD_KERNELS AND LOCKSTEP_ENABLE_MPI)
  string(JOIN " " launcher env ${mpi_environment} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS})
endif()

if(kokkos_device) # The harness's own tests run in the host presets.
  string(TOLOWER ${kokkos_device} folder)
  add_subdirectory(planted)
  add_subdirectory(${folder})
  return()
endif()

add_subdirectory(workers)
add_library(pairs SHARED workers/pairs.cpp)
add_executable(library-worker workers/library.cpp)
target_link_libraries(library-worker PRIVATE pairs Lockstep::main)
# Some toolchains write an RPATH, which the library path cannot override.
target_link_options(library-worker PRIVATE LINKER:--enable-new-dtags)

foreach(offset 0 32)
  add_executable(moved-${offset} workers/moved.cpp)
  target_compile_definitions(moved-${offset} PRIVATE OFFSET="${offset}")
  target_link_libraries(moved-${offset} PRIVATE benchmark::benchmark)
  add_executable(placed-${offset} workers/placed.cpp)
  target_compile_definitions(placed-${offset} PRIVATE OFFSET="${offset}")
  target_link_libraries(placed-${offset} PRIVATE Lockstep::main)
endforeach()
# Never built from here, but the linters need its flags.
add_library(tutorial OBJECT EXCLUDE_FROM_ALL ../examples/tutorial/bench.cpp ../examples/tutorial/heat.cpp)
target_link_libraries(tutorial PRIVATE benchmark::benchmark)

add_subdirectory(benchmark EXCLUDE_FROM_ALL)
add_subdirectory(fuzz)
lockstep_test_program(unit-tests
  SOURCES unit/advice_test.cpp unit/case_progress_test.cpp unit/csv_test.cpp unit/curve_test.cpp
    unit/diff_test.cpp unit/explain_test.cpp unit/doctor_test.cpp unit/formats_test.cpp unit/gpu_awareness_test.cpp
    unit/history_test.cpp unit/json_test.cpp unit/logs_test.cpp unit/machine_test.cpp
    unit/network_test.cpp unit/paired_test.cpp unit/plan_test.cpp unit/ranks_test.cpp
    unit/reader_properties_test.cpp unit/listener_test.cpp unit/resources_test.cpp
    unit/result_samples_test.cpp unit/scheduler_test.cpp unit/search_test.cpp
    unit/simulation_test.cpp unit/stats_test.cpp unit/tools_test.cpp unit/init_test.cpp
    unit/process_test.cpp unit/engine_test.cpp unit/loop_shift_test.cpp unit/footprint_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json lockstep_worker every_reader)
# A test stands in for MPI's query of GPU support. Two batches keep both cores busy to the end.
set_target_properties(unit-tests PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD_BATCH_SIZE 15)
target_compile_definitions(unit-tests PRIVATE NOISE_SAMPLES="${LOCKSTEP_NOISE_SAMPLES}"
  RESULT_SAMPLES="${LOCKSTEP_RESULT_SAMPLES}" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(unit-tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST)

lockstep_test_program(aarch64-tests SOURCES aarch64/aarch64_test.cpp LIBRARIES GTest::gtest_main lockstep_binary)
target_compile_definitions(aarch64-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(aarch64-tests TEST_PREFIX aarch64. DISCOVERY_MODE PRE_TEST)
# Never built from here, but the linters need its flags.
add_library(aarch64-sample OBJECT EXCLUDE_FROM_ALL aarch64/sample.cpp)

# These drive the real command, as a user would.
lockstep_test_program(command-tests
  SOURCES command/archive_test.cpp command/baseline_test.cpp command/bisect_test.cpp command/compare_test.cpp
    command/fault_test.cpp command/files_test.cpp command/matrix_test.cpp command/package_test.cpp
    command/programs_test.cpp command/project_test.cpp command/doctor_test.cpp
    command/history_test.cpp command/recipes_test.cpp command/report_test.cpp command/rules_test.cpp
    command/budget_test.cpp command/placement_test.cpp command/total_time_test.cpp
    command/old_side_test.cpp command/secrets_test.cpp command/stopping_test.cpp
    command/unmeasured_test.cpp command/outputs_test.cpp command/own_main_test.cpp command/init_test.cpp
    command/ceiling_test.cpp command/gate_test.cpp command/loops_test.cpp command/safety_test.cpp
    command/sides_test.cpp command/unchanged_test.cpp
  LIBRARIES GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(command-tests PRIVATE ${test_definitions} BENCHMARK_DIR="${benchmark_DIR}")
add_dependencies(command-tests lockstep test-workers library-worker moved-0 moved-32 placed-0 placed-32
  bursty-load)
if(TARGET team-worker)
  target_compile_definitions(command-tests PRIVATE HAS_TEAM_WORKER)
endif()

if(LOCKSTEP_BUILD_KERNELS)
  add_subdirectory(planted)
  add_executable(kokkos-program workers/kokkos_program.cpp)
  target_link_libraries(kokkos-program PRIVATE Kokkos::kokkos)
  target_sources(command-tests PRIVATE command/explain_test.cpp command/kernels_test.cpp
    command/kokkos_programs_test.cpp)
  string(JOIN " " mpi_settings ${mpi_environment})
  target_compile_definitions(command-tests PRIVATE MPIEXEC="${launcher}"
    MPI_ENVIRONMENT="${mpi_settings}" MPI_OPTION="-DMPI_EXECUTABLE_SUFFIX=${MPI_EXECUTABLE_SUFFIX}"
    KOKKOS_SOURCE="${kokkos_source}" KOKKOS_PREFIX="${kokkos_prefix}"
    KOKKOS_BACKEND="${LOCKSTEP_KOKKOS_BACKEND}")
  add_dependencies(command-tests kokkos-program lockstep-kernels lockstep-kernels-planted)
  if(LOCKSTEP_ENABLE_MPI)
    add_subdirectory(mpi)
    add_dependencies(command-tests causes-old causes-new)
    # Never built from here, but the linters need its flags.
    add_library(own-kernel OBJECT EXCLUDE_FROM_ALL ../examples/own-kernel/relax.cpp)
    target_link_libraries(own-kernel PRIVATE Kokkos::kokkos MPI::MPI_CXX Lockstep::kokkos_main)
  endif()
  # Never built here, but the linters need their flags.
  add_library(device-tests OBJECT EXCLUDE_FROM_ALL hip/code_object_test.cpp hip/device_test.cpp
    hip/kernels_test.cpp hip/worker.cpp planted/roofline.cpp sycl/launches.cpp sycl/sycl_test.cpp)
  target_compile_definitions(device-tests PRIVATE ${test_definitions} MPIEXEC="")
  target_compile_features(device-tests PRIVATE cxx_std_23)
  target_link_libraries(device-tests PRIVATE lockstep_test_support lockstep_kernels_common)
  set_target_properties(device-tests PROPERTIES UNITY_BUILD ON)
  set_source_files_properties(hip/worker.cpp sycl/launches.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(CUDAToolkit_FOUND)
    add_subdirectory(gpu)
    add_subdirectory(cuda EXCLUDE_FROM_ALL)
  endif()

  add_subdirectory(kernels)
endif()
lockstep_discover_tests(command-tests command.
  SLOW TimedCompare.GoogleBenchmarkSources* TimedKokkosPrograms.TheStandAlone* TimedExplain.NamesAnExtraMpi*
    TimedKernels.ACostlyRebuild* TimedBudgets.ACostlyCase* Matrix.BuildsTheKernels* Package.*FetchContent*
    Placement.EveryGenerator* History.GitBisectRun* OldSide.AMatrixBuildsAgain* Placement.LayoutsFollow*
    Matrix.BuildsAUsers* OldSide.IsNotRebuiltAgainst* Runs.Ancestry* History.GoesInside* History.ASquashed*
    Project.TheOldSideIsBuiltOnOne* Project.ARebuildWithAnother*)

if(LOCKSTEP_SECOND_BENCHMARK)
  set(shared command-tests TEST_PREFIX second-benchmark. DISCOVERY_MODE PRE_TEST)
  set(setting WORKERS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/second-benchmark)
  gtest_discover_tests(${shared}
    TEST_FILTER *OwnMain.*:Unlinked.*:Loops.*:Fault.*:Unmeasured.ACase*:TotalTime.*:Compare.ASkipByError*:Compare.A*Worker*
    PROPERTIES ENVIRONMENT ${setting} TIMEOUT 300)
  gtest_discover_tests(${shared} TEST_FILTER TimedLoops.*:TimedTotalTime.*:TimedCompare.GoogleBenchmarkSources*
    PROPERTIES ENVIRONMENT ${setting} RUN_SERIAL ON TIMEOUT 300)
endif()
