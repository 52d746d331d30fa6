# lockstep_capture_resources(<target>...)
#
# Keeps the registers, spills, launch bounds and occupancy of a target's CUDA kernels inside it, for
# `lockstep resources` and the gates. It covers the libraries of this build that the target links.
# Where there is no CUDA toolkit, it does nothing. See docs/resources.md.
function(lockstep_capture_resources)
  foreach(target IN LISTS ARGN)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "lockstep_capture_resources: there is no target '${target}'")
    endif()
  endforeach()
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND)
    return()
  endif()

  if(NOT TARGET lockstep-capture)
    get_target_property(sources Lockstep::capture LOCKSTEP_SOURCE_DIR)
    add_executable(lockstep-capture EXCLUDE_FROM_ALL ${sources}/gpu/capture/main.cpp)
    target_compile_features(lockstep-capture PRIVATE cxx_std_17)
    target_include_directories(lockstep-capture PRIVATE ${sources})
    target_include_directories(lockstep-capture SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(lockstep-capture PRIVATE Lockstep::capture)
    # A rule's launcher takes no generator expressions, so the path must not depend on the config.
    set_target_properties(lockstep-capture PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}/lockstep-tools>)
  endif()
  # Later, when all libraries are linked and Kokkos has set its own launcher.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL lockstep_capture_tree ${ARGN})")
endfunction()

function(lockstep_capture_tree)
  foreach(target IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE|TARGET_OBJECTS):(.*)>$" "\\2"
      target "${target}")
    if(NOT TARGET "${target}")
      continue()
    endif()
    get_property(real TARGET ${target} PROPERTY NAME)
    get_property(imported TARGET ${real} PROPERTY IMPORTED)
    get_property(seen TARGET ${real} PROPERTY LOCKSTEP_CAPTURED)
    if(imported OR seen)
      continue()
    endif()
    set_property(TARGET ${real} PROPERTY LOCKSTEP_CAPTURED ON)

    get_property(type TARGET ${real} PROPERTY TYPE)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
      get_property(launcher TARGET ${real} PROPERTY RULE_LAUNCH_COMPILE)
      set_property(TARGET ${real} PROPERTY RULE_LAUNCH_COMPILE
        "\"${CMAKE_BINARY_DIR}/lockstep-tools/lockstep-capture\" \"${CMAKE_OBJCOPY}\" ${launcher}")
      # Make compiles again when a flag changes, but not when a launcher does.
      set_property(TARGET ${real} APPEND PROPERTY COMPILE_DEFINITIONS LOCKSTEP_CAPTURED)
      add_dependencies(${real} lockstep-capture)
    endif()
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES)
      get_property(parts TARGET ${real} PROPERTY ${property})
      lockstep_capture_tree(${parts})
    endforeach()
  endforeach()
endfunction()
