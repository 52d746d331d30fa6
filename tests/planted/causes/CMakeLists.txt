# Two builds of one suite, causes-old and causes-new. Each has its own libsolver.
foreach(side old new)
  add_library(solver-${side} SHARED solver.cpp)
  set_target_properties(solver-${side} PROPERTIES OUTPUT_NAME solver
    LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/${side}>)
  target_compile_definitions(solver-${side} PUBLIC PLANTED=$<STREQUAL:${side},new>)
  target_compile_options(solver-${side} PUBLIC -g1)
  add_executable(causes-${side} suite.cpp)
  target_link_libraries(causes-${side} PRIVATE solver-${side} Kokkos::kokkos MPI::MPI_CXX Lockstep::worker)
  # Some toolchains write an RPATH, which the library path cannot override.
  target_link_options(causes-${side} PRIVATE LINKER:--enable-new-dtags)
endforeach()
