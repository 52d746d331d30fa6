# A user's suite of 20 small loops, whose speed depends on where they lie. COMMIT picks one of many
# changes that add no work to any loop; 0 is the code as it is. PLANT names a case that gets
# PLANT_PERCENT more work as well.
cmake_minimum_required(VERSION 4.4)
project(Loops LANGUAGES CXX)
find_package(Lockstep REQUIRED)

set(COMMIT 0 CACHE STRING "Which harmless change to make")
set(PLANT -1 CACHE STRING "The number of the case that gets more work")
set(PLANT_PERCENT 3 CACHE STRING "How much more")
set(LIBRARY_TYPE STATIC CACHE STRING "Of the library that holds half of the loops")

include(commit.cmake)
add_library(searches ${LIBRARY_TYPE} searches.cpp)
target_link_libraries(searches PRIVATE Lockstep::worker)
add_executable(loops ${sources})
target_link_libraries(loops PRIVATE searches Lockstep::main)
target_compile_definitions(searches PRIVATE ${edits} PLANT=${PLANT} PLANT_PERCENT=${PLANT_PERCENT})
target_compile_definitions(loops PRIVATE ${edits} PLANT=${PLANT} PLANT_PERCENT=${PLANT_PERCENT})
