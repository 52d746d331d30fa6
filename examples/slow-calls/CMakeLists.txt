add_library(slow-calls MODULE slow_calls.cpp)
target_link_libraries(slow-calls PRIVATE MPI::MPI_CXX)
set_target_properties(slow-calls PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
