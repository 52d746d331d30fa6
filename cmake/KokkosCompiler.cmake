# Has nvcc compile and link these targets, if Kokkos has its CUDA back end.
function(lockstep_compile_with_kokkos)
  if(NOT "CUDA" IN_LIST Kokkos_DEVICES)
    return()
  endif()
  kokkos_compiler_is_nvcc(compiler_is_nvcc ${CMAKE_CXX_COMPILER})
  if(NOT compiler_is_nvcc)
    kokkos_compilation(TARGET ${ARGN})
    mark_as_advanced(Kokkos_COMPILE_LAUNCHER Kokkos_NVCC_WRAPPER)
    # Kokkos's launcher swaps nvcc in for the compiler, which it would not find behind ccache.
    set_target_properties(${ARGN} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
endfunction()
