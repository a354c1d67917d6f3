include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sagitta)

get_target_property(header_folders sagitta_base SAGITTA_HEADER_FOLDERS)
set_target_properties(sagitta_base PROPERTIES EXPORT_NAME base)
install(TARGETS sagitta sagitta_base EXPORT SagittaTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT SagittaTargets NAMESPACE sagitta:: DESTINATION ${package_folder})

# An export of its own, so that only those who ask for it need zlib and libcsv.
if(TARGET sagitta_io)
  list(APPEND header_folders ${PROJECT_SOURCE_DIR}/app/io/include/sagitta)
  set_target_properties(sagitta_io PROPERTIES EXPORT_NAME io)
  install(TARGETS sagitta_io EXPORT SagittaIoTargets)
  install(EXPORT SagittaIoTargets NAMESPACE sagitta:: DESTINATION ${package_folder})
  install(DIRECTORY app/detectors DESTINATION ${CMAKE_INSTALL_DATADIR}/sagitta)
endif()
install(DIRECTORY ${header_folders} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sagitta)

configure_package_config_file(cmake/SagittaConfig.cmake.in package/SagittaConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/SagittaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/RepairKokkos.cmake ${PROJECT_BINARY_DIR}/package/SagittaConfig.cmake
  ${PROJECT_BINARY_DIR}/package/SagittaConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME sagitta)
  set(CPACK_PACKAGE_VENDOR Sagitta)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Kokkos kernels for particle tracking and sphere contacts")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
