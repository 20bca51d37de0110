# The C++ library, which programs link as anycl::anycl.
set(objects
    $<TARGET_OBJECTS:anycl_runtime> $<TARGET_OBJECTS:anycl_array> $<TARGET_OBJECTS:anycl_algorithms>)
if(WIN32)
    # A DLL would need a C++ runtime in DLLs too, to share exceptions and memory with its program.
    foreach(module IN ITEMS text os api discovery dispatch compiler_log)
        list(APPEND objects $<TARGET_OBJECTS:anycl_${module}>)
    endforeach()
    add_library(anycl STATIC ${objects})
    target_link_libraries(anycl PRIVATE advapi32 cfgmgr32)
    set(system_libraries " -ladvapi32 -lcfgmgr32")
else()
    # It is shared so that it can find the probe helper beside itself, wherever the tree is moved.
    add_library(anycl SHARED ${objects})
    target_link_libraries(anycl PRIVATE anycl_runtime)
    set_target_properties(anycl PROPERTIES
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}
        LIBRARY_OUTPUT_DIRECTORY ${ANYCL_LIB_DIR})
endif()
if(UNIX AND NOT APPLE)
    if(ANYCL_PORTABLE)
        target_sources(anycl PRIVATE cmake/portable/older_runtime.cpp)
    endif()
    target_link_options(anycl PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/library.map,--exclude-libs,ALL,-z,nodelete)
    set_target_properties(anycl PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/library.map)
endif()
add_library(anycl::anycl ALIAS anycl)
target_compile_features(anycl PUBLIC cxx_std_20)
target_include_directories(anycl PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(anycl PUBLIC $<BUILD_INTERFACE:OpenCL::Headers>)
add_dependencies(anycl anycl_probe anycl_loader)

if(NOT ANYCL_INSTALL)
    return()
endif()
include(CMakePackageConfigHelpers)

install(TARGETS anycl EXPORT anycl
    LIBRARY DESTINATION lib COMPONENT library ARCHIVE DESTINATION lib COMPONENT library)
install(DIRECTORY include/anycl DESTINATION include COMPONENT library)
if(ANYCL_OpenCLHeaders_HEADERS)
    # In include/CL they would shadow, or overwrite, those that the system gets later.
    file(GLOB khronos_headers ${ANYCL_OpenCLHeaders_HEADERS}/CL/*.h)
    install(FILES ${khronos_headers} DESTINATION include/anycl/khronos/CL COMPONENT library)
    set(khronos_flag " -I\${includedir}/anycl/khronos")
endif()

install(EXPORT anycl NAMESPACE anycl:: FILE anyclTargets.cmake DESTINATION lib/cmake/anycl
    COMPONENT library)
write_basic_package_version_file(anyclConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/anyclConfig.cmake ${PROJECT_BINARY_DIR}/anyclConfigVersion.cmake
    DESTINATION lib/cmake/anycl COMPONENT library)
configure_file(cmake/anycl.pc.in anycl.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/anycl.pc DESTINATION lib/pkgconfig COMPONENT library)
