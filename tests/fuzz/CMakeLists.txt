# It needs no Kokkos.
add_library(potential_reader STATIC ${PROJECT_SOURCE_DIR}/kernels/tersoff/potential.cpp)
set_target_properties(potential_reader PROPERTIES CXX_STANDARD 17)
target_include_directories(potential_reader PUBLIC ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(potential_reader PRIVATE lockstep_test_support)

add_library(every_reader STATIC every_reader.cpp)
target_compile_features(every_reader PUBLIC cxx_std_23)
target_compile_options(every_reader PRIVATE -O0)
target_link_libraries(every_reader PUBLIC lockstep_test_support lockstep_cli potential_reader)

# Any compiler can check it; only Clang can link it.
add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz_readers.cpp)
target_link_libraries(fuzz_entry PUBLIC every_reader)
if(LOCKSTEP_BUILD_FUZZER)
  add_executable(fuzz-readers)
  target_link_libraries(fuzz-readers PRIVATE fuzz_entry)
  target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
endif()
