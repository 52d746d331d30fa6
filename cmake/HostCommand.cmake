# With CXX=hipcc, only the workers are built here. The command has no GPU code and needs a newer
# compiler than some ROCm releases have, so it is a build of its own, with the host's compiler.
cmake_path(GET CMAKE_CXX_COMPILER FILENAME compiler_name)
string(COMPARE EQUAL ${compiler_name} hipcc compiler_is_hipcc)
if(NOT compiler_is_hipcc OR NOT LOCKSTEP_BUILD_COMMAND)
  return()
endif()

find_program(LOCKSTEP_HOST_COMPILER NAMES g++ c++ REQUIRED DOC "Compiles the command, if CXX is hipcc")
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
