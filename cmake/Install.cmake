include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)

install(TARGETS lockstep lockstep_main lockstep_worker lockstep_protocol lockstep_machine
  lockstep_model lockstep_support EXPORT LockstepTargets)
install(DIRECTORY harness/worker/include/ TYPE INCLUDE)
install(EXPORT LockstepTargets NAMESPACE Lockstep:: DESTINATION ${package_dir})
if(LOCKSTEP_BUILD_KERNELS)
  set_target_properties(lockstep-kernels PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS lockstep-kernels)
endif()

configure_package_config_file(cmake/LockstepConfig.cmake.in LockstepConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(LockstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/LockstepConfig.cmake ${PROJECT_BINARY_DIR}/LockstepConfigVersion.cmake
  cmake/LockstepBuildNote.cmake cmake/LockstepGate.cmake
  DESTINATION ${package_dir})
