# lockstep-kernels-planted is lockstep-kernels with a patched copy of the timestep, so that the
# product holds no switch for slowing itself down. See plants.hpp.
set(original ${PROJECT_SOURCE_DIR}/kernels/tersoff/simulation.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
file(READ ${original} source)

function(plant_before anchor code)
  string(FIND "${source}" "${anchor}" first)
  string(FIND "${source}" "${anchor}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "${original} must hold '${anchor}' once; choose a new anchor here.")
  endif()
  string(REPLACE "${anchor}" "${code}${anchor}" source "${source}")
  return(PROPAGATE source)
endfunction()

plant_before("#include \"tersoff/crystal.hpp\"" "#include \"plants.hpp\"\n")
plant_before("if (domain.width(0)" "planted::plants().emplace(potential, domain);\n")
plant_before("list_age_ = 0;" "planted::plants()->after_rebuild(atoms_, phases_);\n")
plant_before("ghosts_.return_forces(" "
  planted::plants()->after_forces(atoms_, neighbors_.list(), phases_);
  if (!planted::drops_ghost_forces()) ")
file(CONFIGURE OUTPUT simulation.cpp CONTENT "${source}" @ONLY)

add_executable(lockstep-kernels-planted ${CMAKE_CURRENT_BINARY_DIR}/simulation.cpp
  $<FILTER:$<TARGET_OBJECTS:lockstep_kernel_tersoff>,EXCLUDE,/simulation\\.cpp\\.o$>)
target_include_directories(lockstep-kernels-planted PRIVATE .)
get_target_property(parts lockstep-kernels LINK_LIBRARIES)
list(REMOVE_ITEM parts lockstep_kernel_tersoff)
target_link_libraries(lockstep-kernels-planted PRIVATE ${parts})
lockstep_note_build(lockstep-kernels-planted)
lockstep_compile_with_kokkos(lockstep-kernels-planted)

if(kokkos_device)
  target_sources(lockstep-kernels-planted PRIVATE roofline.cpp)
  if(kokkos_device STREQUAL "CUDA")
    lockstep_capture_resources(lockstep-kernels-planted)
  endif()
elseif(LOCKSTEP_ENABLE_MPI)
  add_subdirectory(causes)
endif()
