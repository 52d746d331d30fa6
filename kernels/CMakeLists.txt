if(CUDAToolkit_FOUND)
  add_subdirectory(driver EXCLUDE_FROM_ALL)
endif()

add_subdirectory(common)

add_executable(lockstep-kernels)
target_link_libraries(lockstep-kernels PRIVATE lockstep_kernels_main lockstep_kernels_common)
lockstep_note_build(lockstep-kernels)
lockstep_compile_with_kokkos(lockstep-kernels lockstep_kernels_main lockstep_kernels_common)

set(LOCKSTEP_KERNELS "" CACHE STRING "The kernels or folders that lockstep-kernels holds; empty for all")

function(lockstep_link_kernel name folder)
  if(NOT LOCKSTEP_KERNELS OR name IN_LIST LOCKSTEP_KERNELS OR folder IN_LIST LOCKSTEP_KERNELS)
    target_link_libraries(lockstep-kernels PRIVATE lockstep_kernel_${name})
  endif()
endfunction()

# lockstep_add_kernel(<name> <source>...)
# The sources register their cases with add_cases, under names that start with their folder's.
function(lockstep_add_kernel name)
  add_library(lockstep_kernel_${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(lockstep_kernel_${name} PUBLIC lockstep_kernels_common)
  lockstep_compile_with_kokkos(lockstep_kernel_${name})
  cmake_path(GET ARGV1 PARENT_PATH folder)
  lockstep_link_kernel(${name} "${folder}")
endfunction()

lockstep_add_kernel(halo halo/cases.cpp halo/exchange.cpp halo/packing.cpp halo/stencil.cpp
  halo/verify.cpp)
lockstep_add_kernel(tersoff tersoff/atoms.cpp tersoff/batched_force.cpp tersoff/cases.cpp
  tersoff/crystal.cpp tersoff/force.cpp tersoff/ghosts.cpp tersoff/migration.cpp
  tersoff/neighbors.cpp tersoff/potential.cpp tersoff/reference.cpp tersoff/simulation.cpp
  tersoff/thermal_start.cpp tersoff/vector_math.cpp tersoff/verify.cpp)
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles([[extern "C" void _ZGVdN4v_exp(); int main() { _ZGVdN4v_exp(); }]]
    LOCKSTEP_HAS_LIBMVEC)
endblock()
if(LOCKSTEP_HAS_LIBMVEC AND NOT kokkos_device)
  set_source_files_properties(tersoff/vector_math.cpp PROPERTIES
    COMPILE_DEFINITIONS LOCKSTEP_HAS_LIBMVEC)
endif()
target_link_libraries(lockstep_kernel_tersoff PRIVATE lockstep_base) # To read potentials.
set_source_files_properties(tersoff/potential.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/harness)
# Reading Kokkos's headers is most of the work for each source, so most are compiled as one. Those
# left out have their own options, or are replaced by a test or an example. Clang, when it offloads,
# gives one name to the lambdas that start variables in one unnamed namespace, so cases are added by
# named functions.
set_target_properties(lockstep_kernel_halo lockstep_kernel_tersoff PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(tersoff/batched_force.cpp tersoff/force.cpp tersoff/potential.cpp
  tersoff/simulation.cpp tersoff/vector_math.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
foreach(family atomics dispatch memory patterns views)
  lockstep_add_kernel(${family} primitives/${family}.cpp)
endforeach()
if(LOCKSTEP_ENABLE_MPI)
  lockstep_add_kernel(mpi mpi/buffer.cpp mpi/exchange.cpp mpi/point_to_point.cpp
    mpi/collectives.cpp mpi/one_sided.cpp)
  set_target_properties(lockstep_kernel_mpi PROPERTIES UNITY_BUILD ON)
endif()

foreach(name IN LISTS LOCKSTEP_KERNELS)
  if(NOT TARGET lockstep_kernel_${name} AND NOT IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    message(FATAL_ERROR "LOCKSTEP_KERNELS names '${name}', which is no kernel and no folder in kernels/.")
  endif()
endforeach()

set(LOCKSTEP_BASELINES ${PROJECT_SOURCE_DIR}/baselines CACHE PATH "Baselines of the kernels' gate")
# The gate keeps to the quick Tersoff size. A step of 32,768 atoms is ten turns long on a small
# machine, so that case alone can take the whole budget.
set(gated_cases "halo/|tersoff/atoms:4096/")

if(kokkos_device STREQUAL "CUDA")
  lockstep_link_kernel(driver driver)
  # nvcc rewrites a pointer to a member with parentheses, which GCC then warns of.
  set_source_files_properties(tersoff/potential.cpp PROPERTIES COMPILE_OPTIONS -Wno-parentheses)
  # Kokkos links the driver. Unless it really calls it, the worker then starts without one.
  target_link_options(lockstep-kernels PRIVATE LINKER:--as-needed)
  lockstep_capture_resources(lockstep-kernels)
endif()
if(kokkos_device)
  # Every launch configuration of every case would be hundreds.
  set(gated_cases "driver/|(halo/.*|tersoff/atoms:32768/)bounds:default$")
endif()

if(NOT LOCKSTEP_BUILD_COMMAND)
  return()
endif()
if(kokkos_device MATCHES "CUDA|HIP")
  lockstep_add_gate(NAME kernels-resources WORKER lockstep-kernels BASELINES ${LOCKSTEP_BASELINES}
    LABEL kernels RESOURCES_ONLY)
endif()
lockstep_add_gate(NAME kernels WORKER lockstep-kernels BASELINES ${LOCKSTEP_BASELINES}
  FILTER ${gated_cases} LAUNCHER "${LOCKSTEP_GATE_LAUNCHER}")
