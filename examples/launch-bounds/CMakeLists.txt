# lockstep-kernels-2017 is lockstep-kernels with tersoff/force.cpp, unchanged, compiled against a
# Kokkos whose default launch bounds are <1024,1>. See README.md.
get_target_property(kokkos_headers Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
set(trait traits/Kokkos_LaunchBoundsTrait.hpp)
find_file(original ${trait} PATHS ${kokkos_headers} NO_DEFAULT_PATH NO_CACHE)
set(header "")
if(original)
  file(READ ${original} header)
endif()
set(default_bounds "launch_bounds = LaunchBounds<>")
if(NOT header MATCHES "${default_bounds}") # The Kokkos under test may be any, and the kernels must still build.
  message(STATUS "This Kokkos sets its default launch bounds otherwise, so their replay is left out")
  return()
endif()

function(add_kernels_with_default_bounds name threads)
  # The private copy needs only the header that changes, ahead of the others on the include path.
  set(private_kokkos ${CMAKE_CURRENT_BINARY_DIR}/kokkos-${threads})
  string(REPLACE "${default_bounds}" "launch_bounds = LaunchBounds<${threads}, 1>" changed "${header}")
  file(CONFIGURE OUTPUT ${private_kokkos}/${trait} CONTENT "${changed}" @ONLY)

  add_executable(${name} ${PROJECT_SOURCE_DIR}/kernels/tersoff/force.cpp
    $<FILTER:$<TARGET_OBJECTS:lockstep_kernel_tersoff>,EXCLUDE,/force\\.cpp\\.o$>)
  target_include_directories(${name} SYSTEM BEFORE PRIVATE ${private_kokkos})
  get_target_property(parts lockstep-kernels LINK_LIBRARIES)
  list(REMOVE_ITEM parts lockstep_kernel_tersoff)
  target_link_libraries(${name} PRIVATE ${parts})
  lockstep_compile_with_kokkos(${name})
  lockstep_note_build(${name})
  if(kokkos_device STREQUAL "CUDA")
    lockstep_capture_resources(${name})
  endif()
endfunction()

add_kernels_with_default_bounds(lockstep-kernels-2017 1024)
if(kokkos_device STREQUAL "HIP") # There, a kernel without bounds is compiled for 1,024 threads anyway.
  add_kernels_with_default_bounds(lockstep-kernels-256 256)
endif()
