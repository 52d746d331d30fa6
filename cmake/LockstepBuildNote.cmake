# lockstep_note_build(<target>)
#
# Compiles the compiler's name and flags into a worker, for its fingerprint. Lockstep::main does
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
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SOURCES $<BUILD_INTERFACE:${source}>)
  endif()
  file(GENERATE OUTPUT ${source} CONTENT
"#include <lockstep/worker.hpp>

[[maybe_unused]] static const bool noted = [] {
  ${notes}
  return true;
}();
" CONDITION $<COMPILE_LANGUAGE:CXX>)
endfunction()
