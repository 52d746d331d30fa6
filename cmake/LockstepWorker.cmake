# Lockstep::worker, in a project that finds the installed package. The library depends on Google
# Benchmark's structures, so for another release than its own, it is compiled in the project.

# Tells the worker library which Google Benchmark it is compiled for, as its headers do not.
function(lockstep_define_benchmark_version library version)
  string(REGEX MATCH "^([0-9]+)[.]([0-9]+)[.]([0-9]+)" _ ${version}.0)
  math(EXPR release "100 * ${CMAKE_MATCH_1} + ${CMAKE_MATCH_2}")
  target_compile_definitions(${library} PRIVATE
    LOCKSTEP_BENCHMARK_RELEASE=${release} LOCKSTEP_BENCHMARK_PATCH=${CMAKE_MATCH_3})
endfunction()

# Gives the file of the C++ library that CXX links, whose name ends in its version.
function(lockstep_find_cxx_library out)
  find_library(cxx_library_link stdc++ PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE)
  if(cxx_library_link)
    file(REAL_PATH ${cxx_library_link} ${out})
  endif()
  return(PROPAGATE ${out})
endfunction()

# An older compiler, such as nvcc's host, must link the C++ library that Lockstep was built with.
function(lockstep_link_newer_cxx_library newer)
  lockstep_find_cxx_library(own_cxx_library)
  string(REGEX REPLACE ".*[.]so[.]" "" own_version "${own_cxx_library}")
  string(REGEX REPLACE ".*[.]so[.]" "" newer_version "${newer}")
  if(own_cxx_library AND EXISTS "${newer}" AND own_version VERSION_LESS newer_version)
    set_property(TARGET Lockstep::base APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${newer})
  endif()
endfunction()

# Adds the worker library from the sources in <folder>, for this version of Google Benchmark.
function(lockstep_compile_worker library folder version)
  file(GLOB sources ${folder}/worker/*.cpp)
  file(GLOB wrapped ${folder}/worker/wrapped/*.cpp)
  list(REMOVE_ITEM sources ${folder}/worker/main.cpp)
  add_library(${library} STATIC EXCLUDE_FROM_ALL ${sources} ${wrapped})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP worker)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    CXX_STANDARD 20 CXX_CLANG_TIDY "" POSITION_INDEPENDENT_CODE ON LOCKSTEP_CAPTURED ON
    INTERPROCEDURAL_OPTIMIZATION OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(${library} PRIVATE -w) # The project's warnings are not meant for it.
  lockstep_define_benchmark_version(${library} ${version})
  target_include_directories(${library} PRIVATE ${folder} ${folder}/worker/include)
endfunction()

function(lockstep_import_worker)
  add_library(Lockstep::worker INTERFACE IMPORTED)
  foreach(property INCLUDE_DIRECTORIES COMPILE_FEATURES LINK_OPTIONS)
    get_target_property(value Lockstep::prebuilt_worker INTERFACE_${property})
    set_property(TARGET Lockstep::worker PROPERTY INTERFACE_${property} "${value}")
  endforeach()
  lockstep_note_build(Lockstep::worker)
  foreach(main Lockstep::main Lockstep::kokkos_main)
    set_property(TARGET ${main} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Lockstep::worker)
  endforeach()
  # The project may find or fetch its Google Benchmark further down.
  cmake_language(DEFER CALL lockstep_bind_worker)
endfunction()

# Makes benchmark::benchmark visible here, and gives its version; empty if there is none.
function(lockstep_find_benchmark out)
  get_target_property(hints Lockstep::prebuilt_worker LOCKSTEP_BENCHMARK_HINTS)
  set(benchmark_VERSION "")
  if(TARGET benchmark AND TARGET benchmark::benchmark)
    # Not the target's VERSION, which is from git describe, and so may be the project's own tag.
    get_target_property(folder benchmark SOURCE_DIR)
    get_directory_property(benchmark_VERSION DIRECTORY ${folder} DEFINITION PROJECT_VERSION)
  else() # If the project has found one, benchmark_DIR leads to the same.
    find_package(benchmark CONFIG QUIET HINTS ${hints})
  endif()
  set(${out} "${benchmark_VERSION}" PARENT_SCOPE)
endfunction()

function(lockstep_bind_worker)
  lockstep_find_benchmark(version)
  if(NOT version MATCHES "^1[.]([7-9]|[1-9][0-9])")
    message(FATAL_ERROR "Lockstep needs Google Benchmark 1.7 or later, and found '${version}'. "
      "-Dbenchmark_DIR=DIR names another.")
  endif()

  set(library Lockstep::prebuilt_worker)
  get_target_property(prebuilt_for ${library} LOCKSTEP_BENCHMARK_VERSION)
  if(NOT version VERSION_EQUAL prebuilt_for)
    get_target_property(folder ${library} LOCKSTEP_SOURCE_DIR)
    get_target_property(needs ${library} INTERFACE_LINK_LIBRARIES)
    string(MD5 place "${CMAKE_CURRENT_BINARY_DIR}")
    string(SUBSTRING ${place} 0 6 place)
    set(library lockstep_worker_${place}) # Several folders may each find the package.
    lockstep_compile_worker(${library} ${folder} ${version})
    target_link_libraries(${library} PRIVATE benchmark::benchmark INTERFACE ${needs})
  else()
    set_property(TARGET ${library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES benchmark::benchmark)
  endif()
  set_property(TARGET Lockstep::worker APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES ${library} benchmark::benchmark)
endfunction()
