# Provides Kokkos::kokkos: the user's own, else a pinned upstream release, else the copy in
# Debian's Trilinos source package. What is built here is built once, into Lockstep's cache.
set(LOCKSTEP_KOKKOS auto CACHE STRING
  "Where Kokkos comes from: auto, installed, upstream, debian, or a source folder")
set(LOCKSTEP_KOKKOS_BACKEND OPENMP CACHE STRING "Back end of a Kokkos that Lockstep builds")
set(LOCKSTEP_KOKKOS_ARCH "" CACHE STRING "Its architectures, by Kokkos's names: HOPPER90;ZEN3")
set(LOCKSTEP_KOKKOS_OPTIONS "" CACHE STRING "More -D options for a Kokkos that Lockstep builds")

include(${CMAKE_CURRENT_LIST_DIR}/KokkosCompiler.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/KokkosSources.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OldKokkosCuda.cmake)

find_package(CUDAToolkit QUIET)
mark_as_advanced(CUDAToolkit_BIN_DIR CUDAToolkit_CUPTI_INCLUDE_DIR) # So no baseline stores them.
if(LOCKSTEP_KOKKOS_BACKEND STREQUAL "CUDA" AND NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(FATAL_ERROR "The CUDA back end needs nvcc, and none was found. Load the toolkit's "
                      "module, or put its bin folder on PATH. A GPU is not needed.")
endif()

# Names the content of a source folder, which may be edited or checked out anew between builds.
function(lockstep_digest_kokkos source out)
  file(GLOB_RECURSE files RELATIVE ${source} ${source}/cmake/* ${source}/core/src/*
    ${source}/containers/src/* ${source}/algorithms/src/* ${source}/simd/src/* ${source}/tpls/*)
  set(digests "")
  foreach(file CMakeLists.txt ${files})
    file(MD5 ${source}/${file} digest)
    string(APPEND digests ${file}${digest})
  endforeach()
  string(MD5 digest "${digests}")
  set(${out} ${digest} PARENT_SCOPE)
endfunction()

function(lockstep_build_kokkos source content out_prefix)
  file(STRINGS ${source}/CMakeLists.txt version REGEX "set\\(Kokkos_VERSION_MAJOR ")
  set(standard 20)
  # The development branch asked for C++20 before it was called 5.
  if(version MATCHES "MAJOR [34]" AND NOT EXISTS ${source}/cmake/compile_tests/cplusplus20.cpp)
    set(standard 17)
  endif()
  lockstep_choose_kokkos_compiler(compiler)
  set(options
    -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_CXX_COMPILER=${compiler}
    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -include cstdint" # Kokkos 3 forgets this header.
    -DCMAKE_CXX_STANDARD=${standard}
    -DCMAKE_CXX_EXTENSIONS=OFF
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON
    -DKokkos_ENABLE_SERIAL=ON
    -DKokkos_ENABLE_${LOCKSTEP_KOKKOS_BACKEND}=ON)
  # The kernels use neither of the first two, which not every toolchain has. From 4.2 to 4.4 the last
  # is on by default, and a GPU-aware MPI can crash on such memory.
  set(unwanted_HIP ROCTHRUST)
  set(unwanted_SYCL ONEDPL)
  if(NOT DEFINED LOCKSTEP_ENABLE_MPI OR LOCKSTEP_ENABLE_MPI)
    set(unwanted_CUDA IMPL_CUDA_MALLOC_ASYNC)
  endif()
  foreach(unwanted IN LISTS unwanted_${LOCKSTEP_KOKKOS_BACKEND})
    foreach(file kokkos_tpls.cmake kokkos_enable_options.cmake)
      file(STRINGS ${source}/cmake/${file} known REGEX ${unwanted})
      if(known)
        list(APPEND options -DKokkos_ENABLE_${unwanted}=OFF)
      endif()
    endforeach()
  endforeach()
  list(APPEND options ${LOCKSTEP_KOKKOS_OPTIONS})
  foreach(arch IN LISTS LOCKSTEP_KOKKOS_ARCH)
    file(READ ${source}/cmake/kokkos_arch.cmake known_archs)
    if(NOT known_archs MATCHES "AMD_GFX") # Their name before 4.2.
      string(REPLACE AMD_GFX VEGA arch ${arch})
    endif()
    list(APPEND options -DKokkos_ARCH_${arch}=ON)
  endforeach()
  if(LOCKSTEP_KOKKOS_BACKEND STREQUAL "CUDA")
    # Behind another launcher, Kokkos's own does not find the compiler that it has to replace.
    list(APPEND options -DCMAKE_CXX_COMPILER_LAUNCHER=)
    if(version MATCHES "MAJOR 3")
      list(APPEND options -DKokkos_ENABLE_CUDA_LAMBDA=ON)
    endif()
    file(MD5 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OldKokkosCuda.cmake adaptations)
    string(APPEND content "${CUDAToolkit_BIN_DIR}${CUDAToolkit_VERSION}${adaptations}")
  endif()
  if(NOT compiler STREQUAL CMAKE_CXX_COMPILER)
    execute_process(COMMAND ${compiler} --version OUTPUT_VARIABLE compiler_version ERROR_QUIET)
    string(APPEND content "${compiler_version}")
  endif()
  file(GLOB build_scripts ${source}/*/CMakeLists.txt ${source}/bin/*)
  foreach(script IN LISTS build_scripts)
    file(MD5 ${script} digest)
    string(APPEND content ${digest})
  endforeach()
  string(MD5 key "${content};${CMAKE_CXX_COMPILER_VERSION};${options}")
  set(prefix ${kokkos_cache}/${key})
  set(${out_prefix} ${prefix} PARENT_SCOPE)
  if(EXISTS ${prefix}/complete)
    execute_process(COMMAND ${CMAKE_COMMAND} -E touch ${prefix}/complete ERROR_QUIET) # Its last use.
    return()
  endif()

  set(work ${CMAKE_BINARY_DIR}/kokkos-build) # The same for each commit, so that ccache can help.
  message(STATUS "Building Kokkos (${LOCKSTEP_KOKKOS_BACKEND}) once, into ${prefix}")
  file(REMOVE_RECURSE ${prefix} ${work})
  if(LOCKSTEP_KOKKOS_BACKEND STREQUAL "CUDA")
    lockstep_adapt_old_kokkos(source ${work}/adapted)
  endif()
  set(jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  if(NOT jobs)
    cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  endif()
  set(configure -S ${source} -B ${work} -G ${CMAKE_GENERATOR}
    -DCMAKE_INSTALL_PREFIX=${prefix} ${options})
  set(install --build ${work} --config Release --target install --parallel ${jobs})
  foreach(step configure install)
    execute_process(COMMAND ${CMAKE_COMMAND} ${${step}}
      RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    string(APPEND whole_log "${log}")
    if(failed)
      file(REMOVE_RECURSE ${prefix} ${work})
      message(NOTICE "${log}")
      message(FATAL_ERROR "Kokkos from ${source} did not build; its output is above.")
    endif()
  endforeach()
  file(REMOVE_RECURSE ${work})
  string(REGEX MATCH "Manually-specified variables were not used[^\n]*\n\n(    [^\n]+\n)+"
    unused "${whole_log}")
  file(WRITE ${prefix}/complete "${unused}")
endfunction()

# Sets kokkos_prefix, and kokkos_origin, kokkos_source and its digest for the source that could be had.
function(lockstep_obtain_kokkos)
  file(MAKE_DIRECTORY ${kokkos_cache})
  file(LOCK ${kokkos_cache} DIRECTORY GUARD FUNCTION)
  set(origins ${LOCKSTEP_KOKKOS})
  if(origins STREQUAL "auto")
    set(origins upstream debian)
    if(LOCKSTEP_KOKKOS_BACKEND STREQUAL "SYCL") # No current compiler builds Kokkos 3.4's.
      set(origins upstream)
    endif()
    if(LOCKSTEP_KOKKOS_CHOSEN) # A build folder keeps its Kokkos when the network comes and goes.
      set(origins ${LOCKSTEP_KOKKOS_CHOSEN})
    endif()
  endif()
  foreach(origin IN LISTS origins)
    lockstep_kokkos_source(${origin} ${kokkos_cache} source)
    if(source)
      if(LOCKSTEP_KOKKOS STREQUAL "auto")
        set(LOCKSTEP_KOKKOS_CHOSEN ${origin} CACHE INTERNAL "")
      endif()
      lockstep_digest_kokkos(${source} kokkos_source_digest)
      lockstep_build_kokkos(${source} ${kokkos_source_digest} kokkos_prefix)
      file(READ ${kokkos_prefix}/complete unused)
      if(unused)
        message(NOTICE "In Kokkos's build: ${unused}")
      endif()
      set(kokkos_origin ${origin})
      set(kokkos_source ${source})
      return(PROPAGATE kokkos_prefix kokkos_origin kokkos_source kokkos_source_digest)
    endif()
  endforeach()
  message(FATAL_ERROR "No Kokkos could be had from: ${origins}. Name an installed one with "
                      "-DKokkos_ROOT=DIR, or a source folder with -DLOCKSTEP_KOKKOS=DIR.")
endfunction()

# Only the kernels go through the device's compiler. By default, Kokkos would put its launcher before
# every command.
set(kokkos_components OPTIONAL_COMPONENTS separable_compilation)
set(kokkos_origin installed)
if(LOCKSTEP_KOKKOS MATCHES "^(auto|installed)$")
  find_package(Kokkos CONFIG QUIET ${kokkos_components})
  if(NOT Kokkos_FOUND AND (LOCKSTEP_KOKKOS STREQUAL "installed" OR Kokkos_ROOT
                           OR NOT "$ENV{Kokkos_ROOT}" STREQUAL ""))
    message(FATAL_ERROR "No installed Kokkos was found. Kokkos_ROOT must be the prefix that holds "
                        "lib/cmake/Kokkos; it is '${Kokkos_ROOT}$ENV{Kokkos_ROOT}'.")
  endif()
endif()
if(NOT Kokkos_FOUND)
  lockstep_obtain_kokkos()
  if(LOCKSTEP_KOKKOS_LINK) # For ccache, as above: the prefix is named after its content.
    file(CREATE_LINK ${kokkos_prefix} ${LOCKSTEP_KOKKOS_LINK} SYMBOLIC)
    set(kokkos_prefix ${LOCKSTEP_KOKKOS_LINK})
  endif()
  foreach(found_earlier Kokkos_DIR Kokkos_COMPILE_LAUNCHER Kokkos_NVCC_WRAPPER)
    unset(${found_earlier} CACHE)
  endforeach()
  find_package(Kokkos CONFIG REQUIRED ${kokkos_components} PATHS ${kokkos_prefix} NO_DEFAULT_PATH)
  unset(Kokkos_DIR CACHE) # Or the next configure would take this copy for the user's own.
endif()
cmake_path(GET Kokkos_CONFIG PARENT_PATH kokkos_package_dir)
message(STATUS "Kokkos ${Kokkos_VERSION} (${kokkos_origin}): ${Kokkos_DEVICES}")
if(LOCKSTEP_KOKKOS_BACKEND MATCHES "^(CUDA|HIP|SYCL)$" AND NOT LOCKSTEP_KOKKOS_BACKEND IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "The Kokkos in ${kokkos_package_dir} has no ${LOCKSTEP_KOKKOS_BACKEND} back end. "
    "Name another with -DKokkos_ROOT=DIR, or have one built with -DLOCKSTEP_KOKKOS=upstream.")
endif()
string(REGEX MATCH "CUDA|HIP|SYCL" kokkos_device "${Kokkos_DEVICES}") # Empty on a host.
if(Kokkos_COMPILE_LANGUAGE MATCHES "^(CUDA|HIP)$")
  enable_language(${Kokkos_COMPILE_LANGUAGE})
endif()
if(kokkos_device STREQUAL "SYCL")
  # A oneAPI that is not on the library path, such as conda's.
  cmake_path(GET Kokkos_CXX_COMPILER PARENT_PATH device_compiler_dir)
  if(EXISTS ${device_compiler_dir}/../lib/libsycl.so)
    cmake_path(SET device_libraries NORMALIZE ${device_compiler_dir}/../lib)
    list(APPEND CMAKE_BUILD_RPATH ${device_libraries})
  endif()
endif()

# `lockstep record` stores this, so that a rebuild elsewhere takes the same Kokkos.
set(LOCKSTEP_REBUILD_OPTIONS "LOCKSTEP_KOKKOS=${kokkos_origin}" CACHE INTERNAL "")
