# lockstep_note_build(<target>)
#
# Compiles the compiler, its flags and Kokkos's version into a worker's fingerprint. Lockstep::worker does
# this by itself for the project-wide flags. Called on an executable, it also adds the options of
# that target.
function(lockstep_note_build target)
  set(flags "${CMAKE_CXX_FLAGS}")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER ${config} upper)
    string(APPEND flags "$<$<CONFIG:${config}>: ${CMAKE_CXX_FLAGS_${upper}}>")
  endforeach()
  set(notes
    "lockstep::note(\"compiler\", \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\");
  lockstep::note(\"compiler.flags\", R\"note(${flags})note\");")

  string(MAKE_C_IDENTIFIER ${target} name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_build_note_$<CONFIG>.cpp)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    string(APPEND notes "\n  lockstep::note(\"compiler.options\", "
      "R\"note($<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>, >)note\");")
    target_sources(${target} PRIVATE ${source})
  else()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SOURCES
      "$<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${source}>>")
  endif()
  file(GENERATE OUTPUT ${source} CONTENT
"#include <lockstep/worker.hpp>

// The version alone needs no device compiler. A unity build may include Kokkos before or after.
#if !defined(KOKKOS_MACROS_HPP) && __has_include(<KokkosCore_config.h>)
#define KOKKOS_MACROS_HPP
#include <KokkosCore_config.h>
#undef KOKKOS_MACROS_HPP
#undef KOKKOS_CORE_CONFIG_H
#endif

[[maybe_unused]] static const bool noted = [] {
  ${notes}
#ifdef KOKKOS_VERSION
  lockstep::note_kokkos(KOKKOS_VERSION);
#endif
  return true;
}();
" CONDITION $<COMPILE_LANGUAGE:CXX>)
endfunction()
