# The folders are fixed, not GNUInstallDirs', since the parts find each other by relative path.
include(CMakePackageConfigHelpers)

install(TARGETS anycl_command RUNTIME DESTINATION bin COMPONENT command)
install(TARGETS anycl_loader anycl_loader_alias anycl_probe
    LIBRARY DESTINATION lib/anycl COMPONENT command
    RUNTIME DESTINATION lib/anycl COMPONENT command)

install(TARGETS anycl EXPORT anycl LIBRARY DESTINATION lib COMPONENT library)
install(DIRECTORY include/anycl DESTINATION include COMPONENT library)
if(NOT OpenCLHeaders_FOUND)
    install(DIRECTORY ${openclheaders_SOURCE_DIR}/CL DESTINATION include COMPONENT library)
endif()
install(EXPORT anycl NAMESPACE anycl:: FILE anyclTargets.cmake DESTINATION lib/cmake/anycl
    COMPONENT library)
write_basic_package_version_file(anyclConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/anyclConfig.cmake ${PROJECT_BINARY_DIR}/anyclConfigVersion.cmake
    DESTINATION lib/cmake/anycl COMPONENT library)
install(FILES LICENSE DESTINATION share/doc/anycl COMPONENT library)
