# lockstep-kernels-2017 is lockstep-kernels with tersoff/force.cpp, unchanged, compiled against a
# Kokkos whose default launch bounds are <1024,1>. See README.md.
get_target_property(kokkos_headers Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
set(trait traits/Kokkos_LaunchBoundsTrait.hpp)
find_file(original ${trait} PATHS ${kokkos_headers} NO_DEFAULT_PATH NO_CACHE)
set(header "")
if(original)
  file(READ ${original} header)
endif()
string(REPLACE "launch_bounds = LaunchBounds<>" "launch_bounds = LaunchBounds<1024, 1>"
  changed "${header}")
if(changed STREQUAL header) # The Kokkos under test may be any, and the kernels must still build.
  message(STATUS "This Kokkos sets its default launch bounds otherwise, so their replay is left out")
  return()
endif()

# The private copy needs only the header that changes, ahead of the others on the include path.
set(private_kokkos ${CMAKE_CURRENT_BINARY_DIR}/kokkos)
file(CONFIGURE OUTPUT ${private_kokkos}/${trait} CONTENT "${changed}" @ONLY)

add_executable(lockstep-kernels-2017 ${PROJECT_SOURCE_DIR}/kernels/tersoff/force.cpp
  $<FILTER:$<TARGET_OBJECTS:lockstep_kernel_tersoff>,EXCLUDE,/force\\.cpp\\.o$>)
target_include_directories(lockstep-kernels-2017 SYSTEM BEFORE PRIVATE ${private_kokkos})
get_target_property(parts lockstep-kernels LINK_LIBRARIES)
list(REMOVE_ITEM parts lockstep_kernel_tersoff)
target_link_libraries(lockstep-kernels-2017 PRIVATE ${parts})
lockstep_compile_with_kokkos(lockstep-kernels-2017)
lockstep_note_build(lockstep-kernels-2017)
lockstep_capture_resources(lockstep-kernels-2017)
