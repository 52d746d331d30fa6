option(LOCKSTEP_FAIL_UNDECIDED "An undecided gate fails instead of showing as skipped" OFF)
option(LOCKSTEP_REQUIRE_BASELINE "A gate with no baseline fails instead of showing as skipped" OFF)

# CMake's cache does not say which of its entries the user chose. So each command that configures this
# folder is added to a file, and `check --against` gives the old commit the same choices.
function(lockstep_note_configure_command)
  set(file ${CMAKE_BINARY_DIR}/CMakeFiles/lockstep-configure)
  set(turn again)
  if(NOT EXISTS ${CMAKE_BINARY_DIR}/CMakeCache.txt)
    file(REMOVE ${file})
    set(turn first)
  endif()
  if(NOT DEFINED ENV{LOCKSTEP_INSIDE_BUILD})
    execute_process(ERROR_QUIET COMMAND sh -c
      [[{ printf '\n%s %s\0' "$1" "$2" && cat "/proc/$PPID/cmdline"; } >>"$0"]] ${file} ${turn} "$ENV{PWD}")
  endif()
endfunction()

# Each gate leaves a file here, by which a check knows the gates of both its sides.
get_property(lockstep_has_begun GLOBAL PROPERTY LOCKSTEP_GATES_FOLDER SET)
if(NOT lockstep_has_begun)
  set_property(GLOBAL PROPERTY LOCKSTEP_GATES_FOLDER ${CMAKE_BINARY_DIR}/CMakeFiles/lockstep-gates)
  file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/CMakeFiles/lockstep-gates)
  lockstep_note_configure_command()
endif()
unset(lockstep_has_begun)

# Sets <out> to those of a gate's ARGS that say what is measured, which record needs too.
function(lockstep_recording_arguments out)
  set(switches as-built cold-cache keep-throttled trust-settings large alternate resources-only)
  set(options launcher env filter label baselines rules budget timeout listen management-network
    build worker args)
  set(kept "")
  set(is_value OFF)
  foreach(word IN LISTS ARGN)
    string(REGEX REPLACE "^--([^=]*).*" "\\1" flag "${word}")
    if(is_value OR (word MATCHES "^--" AND (flag IN_LIST switches OR flag IN_LIST options)))
      list(APPEND kept "${word}")
    endif()
    set(is_value OFF)
    if(word MATCHES "^--[^=]*$" AND flag IN_LIST options)
      set(is_value ON)
    endif()
  endforeach()
  set(${out} "${kept}" PARENT_SCOPE)
endfunction()

# lockstep_add_gate(NAME <name> WORKER <target or path>
#                   [BASELINES <dir> | AGAINST <git ref>] [LABEL <label>] [LAUNCHER <command>]
#                   [FILTER <regex>] [THRESHOLD <2%>] [BUDGET <60s>] [ENV <K=V>...] [ARGS <arg>...]
#                   [RULES <file>] [WORKING_DIRECTORY <dir>] [RESOURCES_ONLY] [CDASH]
#                   [FAIL_UNDECIDED] [FAIL_SKIPPED] [REQUIRE_BASELINE])
#
# Registers `lockstep check` with CTest, labelled perf and run alone. The target record-<name>
# records the gate's baseline if this machine has none, and lockstep-workers builds all that the
# gates need. See docs/ctest.md.
function(lockstep_add_gate)
  cmake_parse_arguments(PARSE_ARGV 0 gate
    "RESOURCES_ONLY;CDASH;FAIL_UNDECIDED;FAIL_SKIPPED;REQUIRE_BASELINE"
    "NAME;WORKER;BASELINES;AGAINST;LABEL;LAUNCHER;FILTER;THRESHOLD;BUDGET;RULES;WORKING_DIRECTORY"
    "ENV;ARGS")
  if(DEFINED gate_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "lockstep_add_gate: unknown arguments: ${gate_UNPARSED_ARGUMENTS}")
  elseif(NOT gate_NAME OR NOT gate_WORKER)
    message(FATAL_ERROR "lockstep_add_gate needs NAME and WORKER")
  elseif(gate_BASELINES AND gate_AGAINST)
    message(FATAL_ERROR "lockstep_add_gate takes BASELINES or AGAINST, not both")
  endif()

  set(shared ${gate_WORKER})
  if(NOT TARGET lockstep-workers)
    add_custom_target(lockstep-workers)
  endif()
  if(TARGET ${gate_WORKER})
    set(shared $<TARGET_FILE:${gate_WORKER}>)
    add_dependencies(lockstep-workers ${gate_WORKER})
    if(TARGET lockstep) # It is built with the project.
      add_dependencies(lockstep-workers lockstep)
    endif()
  endif()
  if(NOT gate_AGAINST)
    if(NOT gate_BASELINES)
      set(gate_BASELINES ${PROJECT_SOURCE_DIR}/baselines)
    endif()
    cmake_path(ABSOLUTE_PATH gate_BASELINES)
    if(NOT gate_LABEL) # So that two gates can share a folder.
      set(gate_LABEL ${gate_NAME})
    endif()
  endif()
  if(gate_RULES)
    cmake_path(ABSOLUTE_PATH gate_RULES)
  else() # A glob, so that adding the file is noticed.
    file(GLOB gate_RULES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lockstep.toml)
  endif()
  foreach(keyword BASELINES AGAINST LABEL LAUNCHER FILTER BUDGET RULES)
    if(NOT "${gate_${keyword}}" STREQUAL "")
      string(TOLOWER ${keyword} flag)
      list(APPEND shared "--${flag}=${gate_${keyword}}")
    endif()
  endforeach()
  list(TRANSFORM gate_ENV PREPEND --env=)
  list(APPEND shared ${gate_ENV})
  if(gate_RESOURCES_ONLY)
    list(APPEND shared --resources-only)
  endif()

  set(report ${CMAKE_CURRENT_BINARY_DIR}/${gate_NAME})
  set(check check ${shared} --json ${report}.json ${gate_ARGS})
  if(NOT gate_ARGS MATCHES "--html")
    list(APPEND check --html ${report}.html)
  endif()
  if(gate_AGAINST)
    list(APPEND check --fork-point --gate=${gate_NAME})
  endif()
  if(gate_FAIL_SKIPPED)
    list(APPEND check --fail-skipped)
  endif()
  if(gate_CDASH)
    list(APPEND check --cdash)
  endif()
  if(DEFINED gate_THRESHOLD)
    list(APPEND check --threshold ${gate_THRESHOLD})
  endif()

  # CTest takes one exit code as "skipped", so an undecided check borrows that code. One that
  # may not pass exits with 3 all the same, so that is never the code.
  set(skip_code 77)
  if(gate_REQUIRE_BASELINE OR LOCKSTEP_REQUIRE_BASELINE)
    set(skip_code 78)
  endif()
  if(NOT gate_FAIL_UNDECIDED AND NOT LOCKSTEP_FAIL_UNDECIDED)
    list(APPEND check --undecided-exit-code ${skip_code})
  elseif(skip_code EQUAL 78)
    set(skip_code "")
  endif()

  set(directory "${gate_WORKING_DIRECTORY}")
  cmake_path(ABSOLUTE_PATH directory BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  add_test(NAME ${gate_NAME} COMMAND Lockstep::lockstep ${check} WORKING_DIRECTORY ${directory})

  list(SUBLIST check 1 -1 words)
  string(JOIN "\n" words ${gate_NAME} ${directory} ${words})
  string(MD5 file "${CMAKE_CURRENT_BINARY_DIR}/${gate_NAME}")
  get_property(folder GLOBAL PROPERTY LOCKSTEP_GATES_FOLDER)
  file(GENERATE OUTPUT ${folder}/${file}$<CONFIG> CONTENT "${words}\n")

  # Lockstep has time-outs of its own, and include(CTest)'s 25 minutes would cut a rebuild short.
  set_tests_properties(${gate_NAME} PROPERTIES LABELS perf RUN_SERIAL ON TIMEOUT 86400)
  if(skip_code)
    set_tests_properties(${gate_NAME} PROPERTIES SKIP_RETURN_CODE ${skip_code})
  endif()
  if(NOT gate_AGAINST)
    lockstep_recording_arguments(recording ${gate_ARGS})
    add_custom_target(record-${gate_NAME} WORKING_DIRECTORY ${directory}
      COMMAND Lockstep::lockstep record ${shared} ${recording} --if-missing USES_TERMINAL VERBATIM)
  endif()
endfunction()
