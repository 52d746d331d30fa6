# A user's project, which the tests commit to a git repository and build against the installed
# Lockstep. Its cost lies in a shared library with an RPATH, as Spack would link it.
cmake_minimum_required(VERSION 4.4)
project(Customer LANGUAGES CXX)
find_package(Lockstep REQUIRED)
enable_testing()

set(FACTOR 1 CACHE STRING "Multiplies the cost")
file(STRINGS cost.txt cost)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cost.txt)
file(CONFIGURE OUTPUT cost.cpp CONTENT "double cost() { return ${cost} * ${FACTOR}; }\n")
add_library(cost SHARED ${PROJECT_BINARY_DIR}/cost.cpp)

# Stands for the machine's own Kokkos, which no checkout holds.
add_executable(bench bench.cpp)
target_compile_definitions(bench PRIVATE "KOKKOS_RELEASE=\"$ENV{INSTALLED_KOKKOS}\"")
target_link_libraries(bench PRIVATE cost Lockstep::main ${CMAKE_DL_LIBS})
target_link_options(bench PRIVATE LINKER:--disable-new-dtags)

lockstep_add_gate(NAME gate WORKER bench BUDGET ${BUDGET} CDASH ARGS ${GATE_ARGS})
