# cmake -P cmake/DebianKokkos.cmake: fetches Kokkos 3.4.01's source, and says last where it is.
cmake_minimum_required(VERSION 4.4)
include(${CMAKE_CURRENT_LIST_DIR}/KokkosSources.cmake)
file(LOCK ${kokkos_cache} DIRECTORY)
lockstep_kokkos_source(debian ${kokkos_cache} source)
if(NOT source)
  message(FATAL_ERROR "Debian's Kokkos is out of reach.")
endif()
message(STATUS ${source})
