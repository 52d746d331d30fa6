# Has the device's compiler (nvcc, hipcc or icpx) compile and link these targets, and no others.
function(lockstep_compile_with_kokkos)
  # The oldest of those compilers know no later standard. A Kokkos that needs one raises it.
  if(NOT CMAKE_CXX_STANDARD)
    set_target_properties(${ARGN} PROPERTIES CXX_STANDARD 17)
  endif()
  if(NOT kokkos_device)
    return()
  endif()
  if(Kokkos_COMPILE_LANGUAGE MATCHES "^(CUDA|HIP)$")
    # Later, when the targets have all their sources.
    cmake_language(EVAL CODE
      "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL lockstep_set_language ${ARGN})")
    return()
  endif()
  kokkos_compiler_is_nvcc(compiler_is_nvcc ${CMAKE_CXX_COMPILER})
  if(compiler_is_nvcc OR compiler_is_hipcc OR (CMAKE_CXX_COMPILER STREQUAL Kokkos_CXX_COMPILER
                                               AND NOT Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA"))
    return()
  endif()
  kokkos_compilation(TARGET ${ARGN})
  mark_as_advanced(Kokkos_COMPILE_LAUNCHER Kokkos_NVCC_WRAPPER)
  # Kokkos's launcher swaps the compiler, which it would not find behind ccache.
  set_target_properties(${ARGN} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()

# For a Kokkos that was built with COMPILE_AS_CMAKE_LANGUAGE, whose flags reach only that language.
function(lockstep_set_language)
  set(language ${Kokkos_COMPILE_LANGUAGE})
  foreach(target IN LISTS ARGN)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[^$]*[.]cpp$")
    list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
    set_source_files_properties(${sources} ${PROJECT_SOURCE_DIR}/harness/worker/kokkos/main.cpp
      TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE ${language})
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF
      ${language}_STANDARD ${Kokkos_CXX_STANDARD}
      ${language}_ARCHITECTURES "${Kokkos_${language}_ARCHITECTURES}")
  endforeach()
endfunction()

function(lockstep_nvcc_accepts result compiler)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${compiler} -x cu -E /dev/null
    RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
  if(refused)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Each nvcc refuses any GCC that is newer than itself, as 13.0 does GCC 16.
function(lockstep_choose_nvcc_host out)
  set(names ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12 g++-11 g++)
  if(CMAKE_CUDA_HOST_COMPILER)
    set(names ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  find_program(nvcc_host NAMES ${names} VALIDATOR lockstep_nvcc_accepts NO_CACHE)
  if(NOT nvcc_host)
    list(JOIN names ", " names)
    message(FATAL_ERROR "nvcc ${CUDAToolkit_VERSION} works with none of these compilers: ${names}. "
                        "Name a GCC that it supports with -DCMAKE_CUDA_HOST_COMPILER=PATH.")
  endif()
  set(${out} ${nvcc_host} PARENT_SCOPE)
endfunction()

# Sets <out> to the compiler for a Kokkos that Lockstep builds.
function(lockstep_choose_kokkos_compiler out)
  set(${out} ${CMAKE_CXX_COMPILER} PARENT_SCOPE)
  cmake_path(GET CMAKE_CXX_COMPILER FILENAME own)
  if(LOCKSTEP_KOKKOS_BACKEND STREQUAL "CUDA" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT own MATCHES "nvcc")
    lockstep_choose_nvcc_host(${out})
    return(PROPAGATE ${out})
  endif()
  set(names_HIP hipcc amdclang++)
  set(names_SYCL icpx)
  set(names ${names_${LOCKSTEP_KOKKOS_BACKEND}})
  if(NOT names OR own IN_LIST names)
    return()
  endif()
  find_program(LOCKSTEP_DEVICE_COMPILER NAMES ${names} DOC "Compiles the kernels for HIP or SYCL")
  if(NOT LOCKSTEP_DEVICE_COMPILER)
    list(GET names 0 name)
    message(FATAL_ERROR "The ${LOCKSTEP_KOKKOS_BACKEND} back end needs ${name}, and none was found. "
                        "Load its module, or set LOCKSTEP_DEVICE_COMPILER. A GPU is not needed.")
  endif()
  set(${out} ${LOCKSTEP_DEVICE_COMPILER} PARENT_SCOPE)
endfunction()
