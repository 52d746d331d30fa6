# The command needs GCC 16, but the workers need the compiler under test. Where that is hipcc, or an
# older compiler in a project that fetches Lockstep, the command is a build of its own.
cmake_path(GET CMAKE_CXX_COMPILER FILENAME compiler_name)
string(COMPARE EQUAL ${compiler_name} hipcc compiler_is_hipcc)
set(command_is_built_apart OFF)
if(NOT LOCKSTEP_BUILD_COMMAND)
  return()
endif()
if(NOT compiler_is_hipcc)
  # It asks for the library, so that a Clang that uses GCC 16's will do, as for the fuzzer.
  try_compile(has_gcc_16 SOURCE_FROM_CONTENT gcc_16.cpp [[
    #include <format>
    static_assert(_GLIBCXX_RELEASE >= 16);
    int main() {}]] CXX_STANDARD 23 NO_CACHE)
  if(has_gcc_16)
    return()
  elseif(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "Lockstep needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX=g++-16, and configure with --fresh.")
  endif()
endif()

set(command_is_built_apart ON)
find_program(LOCKSTEP_HOST_COMPILER NAMES g++-16 g++ REQUIRED DOC "Compiles the command, if CXX cannot")
message(STATUS "The lockstep command is built with ${LOCKSTEP_HOST_COMPILER}, and the tests are left out")
set(host_build ${PROJECT_BINARY_DIR}/host)
include(ExternalProject)
ExternalProject_Add(lockstep-host SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${host_build}
  CMAKE_ARGS -DCMAKE_CXX_COMPILER=${LOCKSTEP_HOST_COMPILER} -DCMAKE_CXX_FLAGS=
    -DLOCKSTEP_BUILD_KERNELS=OFF -DLOCKSTEP_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE=Release
  CMAKE_CACHE_ARGS "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
  BUILD_ALWAYS ON BUILD_BYPRODUCTS ${host_build}/bin/lockstep
  INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory ${host_build}/bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_executable(Lockstep::lockstep IMPORTED GLOBAL)
set_target_properties(Lockstep::lockstep PROPERTIES IMPORTED_LOCATION ${host_build}/bin/lockstep)
add_dependencies(Lockstep::lockstep lockstep-host)
if(PROJECT_IS_TOP_LEVEL)
  install(SCRIPT ${host_build}/cmake_install.cmake)
endif()
