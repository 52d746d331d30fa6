# These need the toolkit's cuda.h, but neither Kokkos nor nvcc.
add_library(lockstep_kernel_driver OBJECT api.cpp latency.cpp queries.cpp)
target_include_directories(lockstep_kernel_driver PUBLIC ..)
target_include_directories(lockstep_kernel_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(lockstep_kernel_driver PUBLIC Lockstep::worker)
