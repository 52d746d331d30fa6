# All that Kokkos 3.4, the only source that Debian 12 has, needs for CUDA 13 and for GPUs newer
# than itself. The changes go into a copy. Kokkos 4.7.01 and later need none of them.

function(lockstep_edit_kokkos file old new)
  file(READ ${file} text)
  string(FIND "${text}" "${old}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${file} lacks '${old}', so this Kokkos cannot be adapted to CUDA 13.")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE ${file} "${text}")
endfunction()

# Points the variable <source_name> at an adapted copy in <copy>, if that Kokkos needs one.
function(lockstep_adapt_old_kokkos source_name copy)
  set(source ${${source_name}})
  file(STRINGS ${source}/CMakeLists.txt version REGEX "set\\(Kokkos_VERSION_M[AI][JN]OR")
  if(NOT version MATCHES "MAJOR 3\\).*MINOR 4\\)")
    return()
  endif()
  file(COPY ${source}/ DESTINATION ${copy} PATTERN .git EXCLUDE)
  set(${source_name} ${copy} PARENT_SCOPE)
  set(cuda ${copy}/core/src/Cuda)

  # Its half type clashes with the toolkit's. Without it, Kokkos falls back to float.
  file(WRITE ${cuda}/Kokkos_Cuda_Half.hpp "")

  # CUDA 13 prefetches to a location, not to a device number.
  if(CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13)
    lockstep_edit_kokkos(${cuda}/Kokkos_CudaSpace.cpp "bytes, space.cuda_device(),"
      "bytes, cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}, 0,")
  endif()

  # nvcc takes seconds to read its headers for each of its small sources, so they go in batches. Two
  # names are then ambiguous.
  lockstep_edit_kokkos(${copy}/core/src/CMakeLists.txt "KOKKOS_ADD_LIBRARY("
    "set(CMAKE_UNITY_BUILD ON)\nKOKKOS_ADD_LIBRARY(")
  lockstep_edit_kokkos(${copy}/core/src/impl/Kokkos_Error.cpp "Impl::human_memory_size"
    "::Kokkos::Impl::human_memory_size")
  foreach(before "catch (" "() == ")
    lockstep_edit_kokkos(${copy}/core/src/impl/Kokkos_HostSpace.cpp "${before}Experimental::"
      "${before}Kokkos::Experimental::")
  endforeach()

  # It knows no GPU after Ampere. The later ones, like Ampere, keep at least 8 KiB of shared memory.
  set(last "CHECK_CUDA_ARCH(AMPERE86  sm_86)")
  foreach(arch ADA89 HOPPER90)
    string(REGEX MATCH "[0-9]+" number ${arch})
    lockstep_edit_kokkos(${copy}/cmake/kokkos_arch.cmake "${last}"
      "${last}\nKOKKOS_ARCH_OPTION(${arch} GPU ${arch})\nCHECK_CUDA_ARCH(${arch} sm_${number})")
    lockstep_edit_kokkos(${cuda}/Kokkos_Cuda_BlockSize_Deduction.hpp "case 86:"
      "case ${number}: case 86:")
  endforeach()
endfunction()
