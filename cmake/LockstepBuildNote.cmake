# These two take `name` from their caller.
function(lockstep_build_note_source out flags more)
  set(${out} "#include <lockstep/worker.hpp>

// The version alone needs no device compiler. A unity build may include Kokkos before or after.
#if !defined(KOKKOS_MACROS_HPP) && __has_include(<KokkosCore_config.h>)
#define KOKKOS_MACROS_HPP
#include <KokkosCore_config.h>
#undef KOKKOS_MACROS_HPP
#undef KOKKOS_CORE_CONFIG_H
#endif

[[maybe_unused]] static const bool lockstep_noted_${name} = [] {
  lockstep::note(\"compiler\", \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\");
  lockstep::note(\"compiler.flags\", R\"note(${flags})note\");
  ${more}
#ifdef KOKKOS_VERSION
  lockstep::note_kokkos(KOKKOS_VERSION);
#endif
  return true;
}();
" PARENT_SCOPE)
endfunction()

function(lockstep_write_build_note file config)
  string(TOUPPER "${config}" upper)
  lockstep_build_note_source(text "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper}}" "")
  file(CONFIGURE OUTPUT ${file}.cpp CONTENT "@text@" @ONLY)
endfunction()

# lockstep_note_build(<target>)
#
# Compiles the compiler, its flags and Kokkos's version into a worker's fingerprint. Lockstep::worker does
# this by itself for the project-wide flags. Called on an executable, it also adds the options of
# that target.
function(lockstep_note_build target)
  string(MAKE_C_IDENTIFIER ${target} name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_build_note)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    set(flags "${CMAKE_CXX_FLAGS}")
    foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
      string(TOUPPER ${config} upper)
      string(APPEND flags "$<$<CONFIG:${config}>: ${CMAKE_CXX_FLAGS_${upper}}>")
    endforeach()
    set(options "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>, >")
    lockstep_build_note_source(text "${flags}" "lockstep::note(\"compiler.options\", R\"note(${options})note\");")
    file(GENERATE OUTPUT ${source}_$<CONFIG>.cpp CONTENT "${text}" CONDITION $<COMPILE_LANGUAGE:CXX>)
    target_sources(${target} PRIVATE ${source}_$<CONFIG>.cpp)
    return()
  endif()

  # Written at once, since a program in another folder may look for it before anything is generated.
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several)
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
      lockstep_write_build_note(${source}_${config} ${config})
    endforeach()
    string(APPEND source _$<CONFIG>)
  else()
    lockstep_write_build_note(${source} "${CMAKE_BUILD_TYPE}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SOURCES
    "$<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${source}.cpp>>")
endfunction()
