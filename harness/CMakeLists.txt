include(${PROJECT_SOURCE_DIR}/cmake/LockstepWorker.cmake)

option(LOCKSTEP_UNITY_BUILD "Compile each folder of the harness as one unit" ON)

# lockstep_add_folders(<target> <folder>...)
# Every source in a folder is part of the target, but for a main.cpp. A folder's sources are compiled
# as one, because reading the standard library's headers is most of the work for each.
function(lockstep_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main[.]cpp$")
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# lockstep_library(<name> FOLDERS <folder>... [LINK <target>...])
function(lockstep_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "FOLDERS;LINK")
  add_library(lockstep_${name} STATIC)
  lockstep_add_folders(lockstep_${name} ${library_FOLDERS})
  target_compile_features(lockstep_${name} PRIVATE cxx_std_20)
  target_include_directories(lockstep_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(lockstep_${name} PRIVATE ${library_LINK})
  set_target_properties(lockstep_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${LOCKSTEP_UNITY_BUILD} UNITY_BUILD_MODE GROUP OPTIMIZE_DEPENDENCIES ON
    LOCKSTEP_CAPTURED ON) # It has no kernels, and lockstep-capture itself is made of some of these.
endfunction()

if(compiler_is_hipcc) # It would take every source for HIP.
  add_compile_options(-xc++ -Wno-unused-command-line-argument)
endif()

# What a worker links. It brings users no dependency but Google Benchmark. It keeps to C++20, and its
# headers to C++17, because the compiler under test builds it, and that may be hipcc or nvcc's host.
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
lockstep_library(base FOLDERS base LINK ${CMAKE_DL_LIBS})
lockstep_library(protocol FOLDERS worker/machine worker/protocol
  LINK lockstep_base ${json} Threads::Threads ${CMAKE_DL_LIBS})
lockstep_library(worker FOLDERS worker
  LINK lockstep_protocol lockstep_base Threads::Threads ${CMAKE_DL_LIBS} rt)
target_include_directories(lockstep_worker PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/worker/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# The package binds it to the project's own Google Benchmark; see LockstepWorker.cmake.
target_link_libraries(lockstep_worker PUBLIC $<BUILD_INTERFACE:benchmark::benchmark>)
target_compile_features(lockstep_worker PUBLIC cxx_std_17)
lockstep_define_benchmark_version(lockstep_worker ${benchmark_VERSION})
# Apart from the rest, so that a program that is linked without --wrap never pulls them in.
target_sources(lockstep_worker PRIVATE worker/wrapped/iterations.cpp worker/wrapped/run.cpp
  worker/wrapped/timer.cpp)
foreach(function 16StartKeepRunningEv 17FinishKeepRunningEv 11PauseTimingEv 12ResumeTimingEv
                 16SetIterationTimeEd)
  list(APPEND wrapped --wrap=_ZN9benchmark5State${function})
endforeach()
foreach(function 8internal9Benchmark10IterationsEl 9Benchmark10IterationsEl 25ClearRegisteredBenchmarksEv)
  list(APPEND wrapped --wrap=_ZN9benchmark${function})
endforeach()
set(reporter PNS_17BenchmarkReporterE)
set(filter NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
foreach(parameters v ${reporter} ${reporter}S1_ ${filter} ${reporter}${filter} ${reporter}S1_${filter})
  list(APPEND wrapped --wrap=_ZN9benchmark22RunSpecifiedBenchmarksE${parameters})
endforeach()
list(JOIN wrapped , wrapped)
# Only the program gets it: a shared library of cases must not bring a second copy of the worker.
target_link_options(lockstep_worker INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:${wrapped}>")
set_target_properties(lockstep_worker PROPERTIES EXPORT_NAME prebuilt_worker)
lockstep_note_build(lockstep_worker)
add_library(Lockstep::worker ALIAS lockstep_worker)

add_library(lockstep_main STATIC worker/main.cpp)
target_link_libraries(lockstep_main PUBLIC $<BUILD_INTERFACE:lockstep_worker>)
set_target_properties(lockstep_main PROPERTIES EXPORT_NAME main LOCKSTEP_CAPTURED ON)
add_library(Lockstep::main ALIAS lockstep_main)

add_library(lockstep_kokkos_main INTERFACE)
target_sources(lockstep_kokkos_main INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/worker/kokkos/main.cpp>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/lockstep/project/harness/worker/kokkos/main.cpp>)
target_link_libraries(lockstep_kokkos_main INTERFACE $<BUILD_INTERFACE:lockstep_worker>)
set_target_properties(lockstep_kokkos_main PROPERTIES EXPORT_NAME kokkos_main)
add_library(Lockstep::kokkos_main ALIAS lockstep_kokkos_main)

# What lockstep_capture_resources builds its compiler launcher from, with gpu/capture/main.cpp.
lockstep_library(capture FOLDERS gpu/capture LINK lockstep_base ${json})
set_target_properties(lockstep_capture PROPERTIES LOCKSTEP_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR})
add_library(Lockstep::capture ALIAS lockstep_capture)

if(NOT LOCKSTEP_BUILD_COMMAND OR command_is_built_apart)
  return()
endif()

# What Kokkos loads into a program, and what is preloaded to see which files one uses, to shift its heap,
# or to profile it.
add_library(lockstep-kernel-timer MODULE side/preload/kernel_timer.cpp)
add_library(lockstep-file-trace MODULE build/preload/file_tracer.cpp)
add_library(lockstep-footprint MODULE side/preload/call_tracer.cpp side/preload/function_tracer.cpp)
add_library(lockstep-fewer-iterations MODULE side/preload/fewer_iterations.cpp)
add_library(lockstep-heap-shift MODULE side/preload/heap_shift.cpp)
add_library(lockstep-profiler MODULE)
lockstep_add_folders(lockstep-profiler explain/preload)
set(plain_preloads lockstep-fewer-iterations lockstep-file-trace lockstep-footprint lockstep-heap-shift)
set(preloads ${plain_preloads} lockstep-kernel-timer lockstep-profiler)
foreach(library ${preloads})
  target_compile_features(${library} PRIVATE cxx_std_23)
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
foreach(library ${plain_preloads})
  target_compile_options(${library} PRIVATE -fno-exceptions -fno-lto -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
# It must start before any static initialiser, and its dlopen must end in a jump in any build type.
target_compile_options(lockstep-footprint PRIVATE -O2 -fno-threadsafe-statics -U_FORTIFY_SOURCE)
target_link_options(lockstep-footprint PRIVATE LINKER:-z,initfirst,-z,now)
# The program that loads these may have an older C++ library than they need, so each hides its own.
foreach(library lockstep-kernel-timer lockstep-profiler)
  target_link_options(${library} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections)
endforeach()
target_link_options(lockstep-kernel-timer PRIVATE LINKER:-Bsymbolic)
# The worker has its own copy of lockstep_base, which this one must not stand in for.
set_target_properties(lockstep-profiler PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${LOCKSTEP_UNITY_BUILD})
target_compile_options(lockstep-profiler PRIVATE -fno-builtin -fno-lto -fno-sanitize=all)
target_link_libraries(lockstep-profiler PRIVATE lockstep_base ${CMAKE_DL_LIBS} rt)

# The command. It links neither Kokkos, MPI nor a GPU library, so one copy drives any worker.
lockstep_library(process FOLDERS base/process)
set(libraries lockstep_capture lockstep_protocol lockstep_base lockstep_boost_math lockstep_libcsv
  CLI11::CLI11 nlohmann_json::nlohmann_json pugixml::pugixml re2::re2 tomlplusplus::tomlplusplus)
target_compile_features(lockstep_process PUBLIC cxx_std_23)
target_link_libraries(lockstep_process PUBLIC ${libraries})
target_include_directories(lockstep_process PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)

# lockstep_layer(<folder> [<subfolder>...])
# Each layer is a library, which may use only those before it.
set(layers base)
set(below lockstep_process)
macro(lockstep_layer name)
  set(subfolders ${ARGN})
  list(TRANSFORM subfolders PREPEND ${name}/)
  lockstep_library(${name} FOLDERS ${name} ${subfolders})
  target_link_libraries(lockstep_${name} PUBLIC ${below})
  set(below lockstep_${name})
  list(APPEND layers ${name})
  # All but the readers mostly wait for workers, so more optimisation would only make them slow to compile.
  if(NOT "${name}" MATCHES "^(formats|binary)$" AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
    target_compile_options(lockstep_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endmacro()
lockstep_layer(model)
list(APPEND layers worker) # Its libraries are above, as users' programs link them.
lockstep_layer(stats)
lockstep_layer(store)
lockstep_layer(formats tools)
lockstep_layer(gpu)
lockstep_layer(binary)
target_link_libraries(lockstep_binary PRIVATE lockstep_zydis lockstep_capstone)
lockstep_layer(build)
lockstep_layer(side footprints programs workers)
lockstep_layer(measure)
lockstep_layer(explain)
lockstep_layer(study bisect history init)
lockstep_layer(report outputs)
lockstep_layer(cli)
add_custom_target(lockstep-layers VERBATIM COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
  "-DLAYERS=${layers}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)

# Where the installed command finds its libraries and the kernels' sources.
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_LIBDIR}/lockstep)
file(RELATIVE_PATH installed_project ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_DATADIR}/lockstep/project)
configure_file(base/installation.hpp.in include/base/installation.hpp @ONLY)
file(READ report/outputs/page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/outputs/page.css)
configure_file(report/outputs/page_style.hpp.in include/report/outputs/page_style.hpp @ONLY)


add_executable(lockstep cli/main.cpp)
target_include_directories(lockstep PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lockstep PRIVATE lockstep_cli)
# With all that cmake --install needs.
add_dependencies(lockstep lockstep-layers ${preloads} lockstep_main)
if(TARGET benchmark_main AND LOCKSTEP_INSTALL)
  add_dependencies(lockstep benchmark_main)
endif()
set_target_properties(lockstep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_executable(Lockstep::lockstep ALIAS lockstep)
