set(LOCKSTEP_LAUNCH_CONFIGS default CACHE STRING
  "Launch configurations: default or THREADSxBLOCKS, each with an optional @OCCUPANCY")
set(LOCKSTEP_OCCUPANCIES "" CACHE STRING "Percentages to try each of those with, that has no own")

set(wanted "")
foreach(config IN LISTS LOCKSTEP_LAUNCH_CONFIGS)
  list(APPEND wanted ${config})
  if(NOT config MATCHES "@")
    list(TRANSFORM LOCKSTEP_OCCUPANCIES PREPEND ${config}@ OUTPUT_VARIABLE variants)
    list(APPEND wanted ${variants})
  endif()
endforeach()

set(configs "")
set(bounds "Kokkos::LaunchBounds<0, 0>")
foreach(config IN LISTS wanted)
  if(NOT config MATCHES "^(default|([1-9][0-9]*)x([0-9]+))(@(100|[1-9][0-9]?))?$")
    message(FATAL_ERROR "'${config}' is no launch configuration. LOCKSTEP_LAUNCH_CONFIGS takes "
                        "default or THREADSxBLOCKS, such as 256x3 or default@50. An occupancy, "
                        "there or in LOCKSTEP_OCCUPANCIES, is 1 to 100 percent.")
  endif()
  math(EXPR threads "${CMAKE_MATCH_2} + 0")
  math(EXPR blocks "${CMAKE_MATCH_3} + 0")
  math(EXPR occupancy "${CMAKE_MATCH_5} + 0")
  list(APPEND configs "{${threads}, ${blocks}, ${occupancy}}")
  list(APPEND bounds "Kokkos::LaunchBounds<${threads}, ${blocks}>")
endforeach()
list(REMOVE_DUPLICATES configs)
list(REMOVE_DUPLICATES bounds)
list(JOIN configs ", " configs)
list(JOIN bounds ", " bounds)
string(JOIN " " kokkos_options ${Kokkos_DEVICES} ${Kokkos_ARCH} ${Kokkos_OPTIONS})
configure_file(build_config.hpp.in include/common/build_config.hpp @ONLY)

add_library(lockstep_kernels_common STATIC buffer_exchange.cpp decomposition.cpp launch.cpp launch_facts.cpp)
target_include_directories(lockstep_kernels_common PUBLIC .. ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(lockstep_kernels_common PUBLIC Kokkos::kokkos Lockstep::worker)
set_target_properties(lockstep_kernels_common PROPERTIES UNITY_BUILD ON)
if(LOCKSTEP_ENABLE_MPI)
  target_sources(lockstep_kernels_common PRIVATE world_mpi.cpp)
  target_link_libraries(lockstep_kernels_common PUBLIC MPI::MPI_CXX)
else()
  target_sources(lockstep_kernels_common PRIVATE world_alone.cpp)
endif()

if(kokkos_device MATCHES "HIP|SYCL") # The flags are chosen for the host's compiler.
  target_compile_options(lockstep_kernels_common PUBLIC -Wno-unknown-warning-option)
endif()

# Compiled once, for all the programs that are made of the kernels. There are hundreds of cases, and
# each repeats a few steps, so they run for less than the usual time.
add_library(lockstep_kernels_main OBJECT notes.cpp)
target_link_libraries(lockstep_kernels_main PUBLIC lockstep_kernels_common)
target_sources(lockstep_kernels_main PRIVATE ${PROJECT_SOURCE_DIR}/harness/worker/kokkos/main.cpp)
target_compile_definitions(lockstep_kernels_main PRIVATE LOCKSTEP_MIN_TIME=0.05
  LOCKSTEP_WITH_MPI=$<BOOL:${LOCKSTEP_ENABLE_MPI}>)
