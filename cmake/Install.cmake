include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)

install(TARGETS lockstep_main lockstep_kokkos_main lockstep_worker lockstep_capture lockstep_protocol lockstep_base
  EXPORT LockstepTargets)
install(TARGETS lockstep EXPORT LockstepTargets RUNTIME_DEPENDENCY_SET libraries)
get_directory_property(preloads DIRECTORY harness DEFINITION preloads)
install(TARGETS ${preloads} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lockstep)
install(DIRECTORY harness/worker/include/ TYPE INCLUDE)
install(EXPORT LockstepTargets NAMESPACE Lockstep:: DESTINATION ${package_dir})
set(programs lockstep)
if(LOCKSTEP_BUILD_KERNELS)
  list(APPEND programs lockstep-kernels)
  set_target_properties(lockstep-kernels PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS lockstep-kernels RUNTIME_DEPENDENCY_SET libraries)
  if(kokkos_device)
    install(PROGRAMS ci/gpu-check TYPE BIN RENAME lockstep-gpu-check)
  endif()
  if(kokkos_device AND TARGET lockstep-kernels-planted) # For that check.
    list(APPEND programs lockstep-kernels-planted)
    set_target_properties(lockstep-kernels-planted PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS lockstep-kernels-planted OPTIONAL)
  endif()
endif()

# For a folder that is copied to another machine. Its C library, its MPI and its GPU driver must be that
# machine's own. GCC 16's C++ library goes along, as few systems have one so new.
if(LOCKSTEP_INSTALL_LIBRARIES)
  set(library_dir ${CMAKE_INSTALL_LIBDIR}/lockstep)
  file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/lockstep)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/${from_bin})
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${library_dir}
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)[.]so"
      "^lib(mpi|cuda[.]|nvidia-|amdhip|hsa|sycl)")
endif()

configure_package_config_file(cmake/LockstepConfig.cmake.in LockstepConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(LockstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/LockstepConfig.cmake ${PROJECT_BINARY_DIR}/LockstepConfigVersion.cmake
  cmake/LockstepBuildNote.cmake cmake/LockstepGate.cmake cmake/LockstepResources.cmake
  cmake/LockstepWorker.cmake
  DESTINATION ${package_dir})
# What `lockstep matrix` and `lockstep bisect` build against each Kokkos.
set(project_dir ${CMAKE_INSTALL_DATADIR}/lockstep/project)
install(FILES CMakeLists.txt CMakePresets.json DESTINATION ${project_dir})
install(DIRECTORY cmake harness kernels DESTINATION ${project_dir})
install(FILES harness/gpu/capture/main.cpp harness/gpu/capture/launcher.hpp harness/gpu/capture/ptx.hpp
  harness/gpu/capture/record.hpp DESTINATION ${package_dir}/gpu/capture)
install(DIRECTORY ci/recipes DESTINATION ${CMAKE_INSTALL_DATADIR}/lockstep USE_SOURCE_PERMISSIONS)
install(FILES CHANGELOG.md CONTRIBUTING.md README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME lockstep-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /[.]git/ ${PROJECT_SOURCE_DIR}/build/ ${PROJECT_BINARY_DIR}/)
  include(CPack)
endif()
