# lockstep_module(<folder> SOURCES <file>... [USES <folder>...] [LIBRARIES <target>...])
# Each folder is a library that links only what it uses. Its sources are compiled as one, because
# reading the standard library's headers is most of the work for each.
function(lockstep_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM module_SOURCES PREPEND ${name}/)
  list(TRANSFORM module_USES PREPEND lockstep_)
  add_library(lockstep_${name} STATIC ${module_SOURCES})
  target_compile_features(lockstep_${name} PRIVATE cxx_std_20)
  target_include_directories(lockstep_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(lockstep_${name} PRIVATE ${module_USES} ${module_LIBRARIES})
  set_target_properties(lockstep_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LOCKSTEP_CAPTURED ON) # It has no kernels, and lockstep-capture itself is made of some of these.
endfunction()

# What a worker links. It brings users no dependency but Google Benchmark.
lockstep_module(support SOURCES descriptor.cpp elf.cpp files.cpp local_rank.cpp
  plain_text.cpp secret_spans.cpp secrets.cpp text.cpp)
lockstep_module(model
  SOURCES bisection.cpp comparison.cpp curve.cpp fingerprint.cpp history.cpp matrix.cpp ranks.cpp
    resources.cpp setup.cpp verdict.cpp
  USES support)
lockstep_module(machine
  SOURCES cpu_share.cpp cuda_driver.cpp hardware.cpp network.cpp nvml.cpp placement.cpp software.cpp
    this_process.cpp
  USES support LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
lockstep_module(protocol SOURCES channel.cpp invitation.cpp merge.cpp messages.cpp reception.cpp
  USES machine support LIBRARIES $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
lockstep_module(worker
  SOURCES benchmark_runner.cpp cpu_meter.cpp data_shift.cpp gpu.cpp gpu_awareness.cpp idle.cpp
    link.cpp measure.cpp plain_loop.cpp registry.cpp session.cpp time_slots.cpp watchdog.cpp
    worker.cpp
  USES machine model protocol support LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} rt)
target_include_directories(lockstep_worker PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/worker/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lockstep_worker PUBLIC benchmark::benchmark)
target_compile_features(lockstep_worker PUBLIC cxx_std_17)
string(REGEX MATCH "([0-9]+)\\.([0-9]+)" _ ${benchmark_VERSION})
math(EXPR benchmark_release "100 * ${CMAKE_MATCH_1} + ${CMAKE_MATCH_2}")
set_source_files_properties(worker/benchmark_runner.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSTEP_BENCHMARK_RELEASE=${benchmark_release})
add_library(Lockstep::worker ALIAS lockstep_worker)

add_library(lockstep_main STATIC worker/main.cpp)
target_link_libraries(lockstep_main PUBLIC lockstep_worker)
set_target_properties(lockstep_main PROPERTIES EXPORT_NAME main LOCKSTEP_CAPTURED ON)
lockstep_note_build(lockstep_main)
add_library(Lockstep::main ALIAS lockstep_main)

# What lockstep_capture_resources builds its compiler launcher from, with capture/main.cpp.
lockstep_module(capture SOURCES launcher.cpp ptx.cpp ptxas.cpp record.cpp workshop.cpp USES support
  LIBRARIES $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(lockstep_capture PROPERTIES LOCKSTEP_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR})
add_library(Lockstep::capture ALIAS lockstep_capture)

if(NOT LOCKSTEP_BUILD_COMMAND)
  return()
endif()

# The command. It links neither Kokkos, MPI nor CUDA, so one copy drives any worker. It spends its
# time waiting for workers, so more optimisation would only make it slow to compile.
add_compile_options($<$<CONFIG:Release>:-O1>)
lockstep_module(stats
  SOURCES advice.cpp balance.cpp change_points.cpp curves.cpp drift.cpp memory.cpp rank_scan.cpp
    ranking.cpp round_cost.cpp sequential.cpp spread.cpp trimmed.cpp
  USES model LIBRARIES lockstep_boost_math)
lockstep_module(judge SOURCES paired.cpp remarks.cpp total_time.cpp USES model stats
  LIBRARIES fmt::fmt)
lockstep_module(process
  SOURCES descendants.cpp environment.cpp guardian.cpp interrupt.cpp process.cpp time_slices.cpp
  USES support LIBRARIES fmt::fmt)
lockstep_module(resources
  SOURCES block_size.cpp catalog.cpp judge.cpp read.cpp signature.cpp type_name.cpp
  USES capture model support LIBRARIES fmt::fmt)
lockstep_module(measure
  SOURCES case_ledger.cpp command_launch.cpp command_probe.cpp command_runner.cpp confirmation.cpp
    crew.cpp engine.cpp gpu_census.cpp kernel_times.cpp launch.cpp placement_profile.cpp probe.cpp
    roll_call.cpp round.cpp scheduler.cpp selection.cpp side.cpp spelling.cpp start_up.cpp
    stretch.cpp survey.cpp switchboard.cpp tree.cpp turns.cpp used_files.cpp
  USES formats machine model process protocol readers resources stats store support
  LIBRARIES fmt::fmt)

# What Kokkos loads into an unmodified program, and what is preloaded to see which files one uses.
add_library(lockstep-kernel-timer MODULE kokkos_tools/kernel_timer.cpp)
add_library(lockstep-file-trace MODULE file_trace/tracer.cpp)
foreach(library lockstep-kernel-timer lockstep-file-trace)
  target_compile_features(${library} PRIVATE cxx_std_20)
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
target_compile_options(lockstep-file-trace PRIVATE -fno-exceptions -fno-lto -fno-sanitize=all)
target_link_options(lockstep-file-trace PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(lockstep-file-trace PRIVATE ${CMAKE_DL_LIBS})

lockstep_module(search SOURCES notebook.cpp order.cpp pursuit.cpp search.cpp USES model support)
lockstep_module(formats
  SOURCES baseline_json.cpp bisect_json.cpp build_json.cpp findings_json.cpp history_json.cpp
    json_reader.cpp pattern.cpp plan_toml.cpp quantities.cpp result_json.cpp rules_toml.cpp
    toml_file.cpp
  USES model support
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json re2::re2 tomlplusplus::tomlplusplus)
lockstep_module(readers
  SOURCES benchmark_rows.cpp csv.cpp csv_cells.cpp csv_columns.cpp imb.cpp json.cpp lammps.cpp
    lines.cpp matches.cpp nccl.cpp osu.cpp own_json.cpp read.cpp size_table.cpp tally.cpp units.cpp
  USES formats model stats support LIBRARIES fmt::fmt nlohmann_json::nlohmann_json re2::re2)
target_compile_options(lockstep_readers PRIVATE $<$<CONFIG:Release>:-O3>) # These do not wait.
lockstep_module(store
  SOURCES baselines.cpp bisect_state.cpp cache.cpp file_trace.cpp folder_lock.cpp history_folder.cpp
    kept_worker.cpp layout_folder.cpp libraries.cpp locks.cpp
  USES formats model process support LIBRARIES fmt::fmt)
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_LIBDIR}/lockstep)
set_source_files_properties(store/libraries.cpp PROPERTIES COMPILE_DEFINITIONS
  "LOCKSTEP_INSTALLED_LIBRARIES=\"${installed_libraries}\"")
lockstep_module(builds
  SOURCES build_cache.cpp build_steps.cpp checkout.cpp code_alignment.cpp dependencies.cpp
    digests.cpp git.cpp history.cpp inventory.cpp kernel_choice.cpp kokkos_source.cpp layouts.cpp
    link_command.cpp option_defaults.cpp pad_object.cpp project.cpp rebuild.cpp recipe.cpp
    relink.cpp site.cpp toolchain.cpp tree_map.cpp withheld.cpp
  USES formats machine model process store support
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json re2::re2)
file(RELATIVE_PATH installed_project ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_DATADIR}/lockstep/project)
set_source_files_properties(builds/project.cpp PROPERTIES COMPILE_DEFINITIONS
  "LOCKSTEP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOCKSTEP_INSTALLED_PROJECT=\"${installed_project}\"")
lockstep_module(workflows
  SOURCES ailments.cpp bisect.cpp bisect_ground.cpp bisect_live.cpp bisect_steps.cpp budget.cpp
    check.cpp commit_tree.cpp compare.cpp configurations.cpp diff.cpp distinct_sides.cpp doctor.cpp
    file_baselines.cpp history.cpp matrix.cpp network.cpp old_side.cpp past_runs.cpp placement.cpp
    prebuild.cpp project_files.cpp record.cpp recorded_side.cpp resources_only.cpp run.cpp
    setups.cpp stored.cpp tuning.cpp turnings.cpp waivers.cpp
  USES builds formats judge machine measure model resources search stats store support
  LIBRARIES fmt::fmt)
lockstep_module(report
  SOURCES advice.cpp bisection.cpp cases.cpp comparison.cpp conclusion.cpp console.cpp curve.cpp
    diagnosis.cpp history.cpp matrix.cpp network.cpp progress.cpp ranking.cpp ranks.cpp
    resources.cpp result.cpp table.cpp terminal.cpp
  USES model support LIBRARIES fmt::fmt)
lockstep_module(publish
  SOURCES benchmark_json.cpp cdash.cpp chart.cpp csv.cpp html.cpp html_adapters.cpp html_bisect.cpp
    html_cases.cpp html_curves.cpp html_history.cpp html_kernels.cpp html_matrix.cpp html_parts.cpp
    junit.cpp markdown.cpp markup.cpp publish.cpp saved.cpp
  USES formats model report stats support LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
file(READ publish/page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS publish/page.css)
configure_file(publish/page_style.hpp.in include/publish/page_style.hpp @ONLY)
target_include_directories(lockstep_publish PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)

add_executable(lockstep cli/main.cpp cli/command_line.cpp cli/flags.cpp cli/options.cpp
  cli/outputs.cpp cli/bisect.cpp cli/cache.cpp cli/check.cpp cli/compare.cpp cli/diff.cpp
  cli/doctor.cpp
  cli/history.cpp cli/list.cpp cli/matrix.cpp cli/record.cpp cli/report.cpp cli/resources.cpp
  cli/run.cpp)
target_compile_features(lockstep PRIVATE cxx_std_20)
target_include_directories(lockstep PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lockstep PRIVATE lockstep_workflows lockstep_publish lockstep_report
  lockstep_measure lockstep_builds lockstep_formats lockstep_process lockstep_readers lockstep_store lockstep_model
  lockstep_machine lockstep_support CLI11::CLI11 fmt::fmt)
add_dependencies(lockstep lockstep-file-trace lockstep-kernel-timer)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(lockstep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)
add_executable(Lockstep::lockstep ALIAS lockstep)
