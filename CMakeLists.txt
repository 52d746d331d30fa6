cmake_minimum_required(VERSION 3.25)
project(Lockstep VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A performance regression gate for Kokkos and MPI codes")

option(LOCKSTEP_BUILD_KERNELS "Build lockstep-kernels, which needs Kokkos" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_ENABLE_MPI "Run the kernels on several ranks" ON)
option(LOCKSTEP_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/LockstepBuildNote.cmake)
include(cmake/LockstepGate.cmake)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${LOCKSTEP_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # GCC 12 warns of "text" + std::string in error (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
enable_testing()

add_subdirectory(harness)
if(LOCKSTEP_BUILD_KERNELS)
  include(cmake/ProvideKokkos.cmake)
  include(cmake/ProvideMPI.cmake)
  add_subdirectory(kernels)
endif()
if(LOCKSTEP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
