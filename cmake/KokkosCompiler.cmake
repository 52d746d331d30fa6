# Has nvcc compile the current folder's targets that use Kokkos, if Kokkos has its CUDA back end.
macro(lockstep_compile_with_kokkos)
  if("CUDA" IN_LIST Kokkos_DEVICES)
    kokkos_compiler_is_nvcc(compiler_is_nvcc ${CMAKE_CXX_COMPILER})
    if(NOT compiler_is_nvcc)
      # Kokkos's launcher swaps nvcc in for the compiler, which it would not find behind ccache.
      set(CMAKE_CXX_COMPILER_LAUNCHER "")
      kokkos_compilation(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    endif()
  endif()
endmacro()
