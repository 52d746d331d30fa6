# What needs a GPU, on stand-ins for its driver and for NVML. Each has a folder of its own, so that
# a test can do without either.
foreach(library cuda nvml)
  add_library(stand_in_${library} SHARED stand_in_${library}.cpp)
  target_compile_features(stand_in_${library} PRIVATE cxx_std_23)
  target_include_directories(stand_in_${library} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(stand_in_${library} PROPERTIES SOVERSION 1 VERSION 580.95.05
    LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/${library}>)
endforeach()
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda)
set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml)

add_executable(gpu-worker worker.cpp)
target_link_libraries(gpu-worker PRIVATE lockstep_kernel_driver)
if(LOCKSTEP_ENABLE_MPI)
  add_executable(gpu-worker-mpi worker.cpp)
  target_compile_definitions(gpu-worker-mpi PRIVATE WITH_MPI)
  target_link_libraries(gpu-worker-mpi PRIVATE lockstep_kernel_driver MPI::MPI_CXX)
  add_dependencies(gpu-worker gpu-worker-mpi)
endif()

target_sources(command-tests PRIVATE carried_test.cpp gpu_test.cpp)
target_link_libraries(command-tests PRIVATE lockstep_capture)
target_compile_definitions(command-tests PRIVATE CUDA_BIN_DIR="${CUDAToolkit_BIN_DIR}")
add_dependencies(command-tests gpu-worker stand_in_cuda stand_in_nvml)
