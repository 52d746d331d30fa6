# The small libraries: an installed copy if there is one, else a pinned download. No root needed.
include(FetchContent)

# lockstep_dependency(<package> <oldest version> <url> <sha256> [<option of FetchContent>...])
macro(lockstep_dependency package version url sha256)
  if(NOT TARGET ${package}::${package})
    find_package(${package} ${version} CONFIG QUIET GLOBAL)
  endif()
  if(NOT ${package}_FOUND AND NOT TARGET ${package}::${package})
    message(STATUS "${package} is not installed; downloading ${url}")
    FetchContent_Declare(${package} URL ${url} URL_HASH SHA256=${sha256} SYSTEM ${ARGN})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # The plain variables below set the downloads' options.
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(BENCHMARK_INSTALL_DOCS OFF)
set(INSTALL_GTEST OFF)

find_package(Threads REQUIRED)

# A project that fetches Lockstep may have fetched Google Benchmark first. Its workers link that one.
set(can_install ON)
if(TARGET benchmark AND TARGET benchmark::benchmark)
  # Not the target's VERSION, which is from git describe, and so may be the enclosing project's tag.
  get_target_property(benchmark_folder benchmark SOURCE_DIR)
  get_directory_property(benchmark_VERSION DIRECTORY ${benchmark_folder} DEFINITION PROJECT_VERSION)
  set(can_install OFF)
else()
  find_package(benchmark 1.7 CONFIG QUIET GLOBAL) # For its version, even if its target is there.
  set(ceilings "$ENV{GIT_CEILING_DIRECTORIES}") # Or its package would take our tag for its version.
  set(ENV{GIT_CEILING_DIRECTORIES} "${FETCHCONTENT_BASE_DIR}")
  lockstep_dependency(benchmark 1.7
    https://github.com/google/benchmark/archive/refs/tags/v1.9.5.tar.gz
    9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)
  set(ENV{GIT_CEILING_DIRECTORIES} "${ceilings}")
  if(NOT benchmark_FOUND)
    set(benchmark_VERSION 1.9.5)
  endif()
endif()
option(LOCKSTEP_INSTALL "Have cmake --install install Lockstep" ${can_install})

lockstep_dependency(nlohmann_json 3.11
  https://github.com/nlohmann/json/archive/refs/tags/v3.12.0.tar.gz
  4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)

if(NOT LOCKSTEP_BUILD_COMMAND OR command_is_built_apart) # A worker needs no more.
  return()
endif()

lockstep_dependency(CLI11 2.1
  https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.7.2.tar.gz
  46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)

lockstep_dependency(tomlplusplus 3.3
  https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz
  8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155)

# Debian 12's and Ubuntu 24.04's have no CMake package.
find_package(re2 CONFIG QUIET GLOBAL)
find_library(LOCKSTEP_RE2_LIBRARY re2)
find_path(LOCKSTEP_RE2_HEADERS re2/re2.h)
mark_as_advanced(LOCKSTEP_RE2_LIBRARY LOCKSTEP_RE2_HEADERS)
if(NOT TARGET re2::re2 AND LOCKSTEP_RE2_LIBRARY AND LOCKSTEP_RE2_HEADERS)
  add_library(re2::re2 UNKNOWN IMPORTED GLOBAL)
  set_target_properties(re2::re2 PROPERTIES IMPORTED_LOCATION ${LOCKSTEP_RE2_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${LOCKSTEP_RE2_HEADERS})
endif()
if(NOT TARGET re2::re2)
  set(RE2_INSTALL OFF)
  if(NOT TARGET absl::base)
    lockstep_dependency(absl 20240116
      https://github.com/abseil/abseil-cpp/archive/refs/tags/20260526.0.tar.gz
      6e1aee535473414164bf83e4ebc40240dec71a4701f8a642d906e95bea1aea0c EXCLUDE_FROM_ALL)
  endif()
  lockstep_dependency(re2 0
    https://github.com/google/re2/archive/refs/tags/2025-11-05.tar.gz
    87f6029d2f6de8aa023654240a03ada90e876ce9a4676e258dd01ea4c26ffd67)
endif()

lockstep_dependency(pugixml 1.11
  https://github.com/zeux/pugixml/archive/refs/tags/v1.16.tar.gz
  357bcab8877dc9943f355d3a72daba1b053238ba955f50fa81586afb65090219)

# Zydis's archives lack a submodule, so the download is a clone. The commit is that of 4.1.1.
find_library(LOCKSTEP_ZYDIS_LIBRARY Zydis)
find_path(LOCKSTEP_ZYDIS_HEADERS Zydis/Disassembler.h) # That header came with 4.0.
mark_as_advanced(LOCKSTEP_ZYDIS_LIBRARY LOCKSTEP_ZYDIS_HEADERS)
add_library(lockstep_zydis INTERFACE)
if(LOCKSTEP_ZYDIS_LIBRARY AND LOCKSTEP_ZYDIS_HEADERS)
  target_link_libraries(lockstep_zydis INTERFACE ${LOCKSTEP_ZYDIS_LIBRARY})
  target_include_directories(lockstep_zydis SYSTEM INTERFACE ${LOCKSTEP_ZYDIS_HEADERS})
else()
  message(STATUS "Zydis is not installed; downloading it")
  foreach(extra TOOLS EXAMPLES DOXYGEN)
    set(ZYDIS_BUILD_${extra} OFF)
  endforeach()
  FetchContent_Declare(zydis GIT_REPOSITORY https://github.com/zyantific/zydis.git
    GIT_TAG a2278f1d254e492f6a6b39f6cb5d1f5d515659dc SYSTEM)
  FetchContent_MakeAvailable(zydis)
  target_link_libraries(lockstep_zydis INTERFACE Zydis)
endif()

# Capstone is used for AArch64 alone.
find_library(LOCKSTEP_CAPSTONE_LIBRARY capstone)
find_path(LOCKSTEP_CAPSTONE_HEADERS capstone/capstone.h)
mark_as_advanced(LOCKSTEP_CAPSTONE_LIBRARY LOCKSTEP_CAPSTONE_HEADERS)
add_library(lockstep_capstone INTERFACE)
if(LOCKSTEP_CAPSTONE_LIBRARY AND LOCKSTEP_CAPSTONE_HEADERS)
  target_link_libraries(lockstep_capstone INTERFACE ${LOCKSTEP_CAPSTONE_LIBRARY})
  target_include_directories(lockstep_capstone SYSTEM INTERFACE ${LOCKSTEP_CAPSTONE_HEADERS})
else()
  message(STATUS "Capstone is not installed; downloading it")
  foreach(extra BUILD_TESTS BUILD_CSTOOL INSTALL ARCHITECTURE_DEFAULT)
    set(CAPSTONE_${extra} OFF)
  endforeach()
  set(CAPSTONE_ARM64_SUPPORT ON)
  FetchContent_Declare(capstone
    URL https://github.com/capstone-engine/capstone/archive/refs/tags/5.0.9.tar.gz
    URL_HASH SHA256=0619da31af08152600af95c481527ef6d756c0a8404fca7544a4fdf6dfc2c0f9 SYSTEM)
  FetchContent_MakeAvailable(capstone)
  target_link_libraries(lockstep_capstone INTERFACE capstone)
endif()

# libcsv is one C file, with no CMake files of its own.
find_library(LOCKSTEP_CSV_LIBRARY csv)
find_path(LOCKSTEP_CSV_HEADERS csv.h)
mark_as_advanced(LOCKSTEP_CSV_LIBRARY LOCKSTEP_CSV_HEADERS)
if(LOCKSTEP_CSV_LIBRARY AND LOCKSTEP_CSV_HEADERS)
  add_library(lockstep_libcsv INTERFACE)
  target_link_libraries(lockstep_libcsv INTERFACE ${LOCKSTEP_CSV_LIBRARY})
  target_include_directories(lockstep_libcsv SYSTEM INTERFACE ${LOCKSTEP_CSV_HEADERS})
else()
  message(STATUS "libcsv is not installed; downloading it")
  FetchContent_Declare(libcsv
    URL https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    URL_HASH SHA256=d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
  FetchContent_MakeAvailable(libcsv)
  enable_language(C)
  add_library(lockstep_libcsv STATIC ${libcsv_SOURCE_DIR}/libcsv.c)
  target_include_directories(lockstep_libcsv SYSTEM PUBLIC ${libcsv_SOURCE_DIR})
endif()

if(LOCKSTEP_BUILD_TESTS)
  lockstep_dependency(GTest 1.12
    https://github.com/google/googletest/archive/refs/tags/v1.18.0.tar.gz
    6e3191c1455468b3fc35a417fb565c1c5071aee1b7e7f85e30cf48a98d37d8b5)
endif()

# Boost.Math is header-only and stands alone, so the rest of Boost is never downloaded.
add_library(lockstep_boost_math INTERFACE)
find_package(Boost 1.74 CONFIG QUIET)
if(Boost_FOUND)
  target_link_libraries(lockstep_boost_math INTERFACE Boost::headers)
else()
  message(STATUS "Boost is not installed; downloading Boost.Math")
  FetchContent_Declare(boost_math
    URL https://github.com/boostorg/math/archive/refs/tags/boost-1.92.0.tar.gz
    URL_HASH SHA256=aa84eec67402a51cb98172ece53b82f0500e95a80656de109074a71920cd2c48
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(boost_math)
  target_include_directories(lockstep_boost_math SYSTEM INTERFACE ${boost_math_SOURCE_DIR}/include)
  target_compile_definitions(lockstep_boost_math INTERFACE BOOST_MATH_STANDALONE)
endif()
