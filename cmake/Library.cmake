# libanycl.so, which programs link as anycl::anycl. It is shared so that it can find the probe
# helper beside itself, wherever the tree is moved.
add_library(anycl SHARED
    $<TARGET_OBJECTS:anycl_runtime> $<TARGET_OBJECTS:anycl_array> $<TARGET_OBJECTS:anycl_algorithms>)
add_library(anycl::anycl ALIAS anycl)
target_compile_features(anycl PUBLIC cxx_std_20)
target_include_directories(anycl PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(anycl PUBLIC $<BUILD_INTERFACE:OpenCL::Headers> PRIVATE anycl_runtime)
target_link_options(anycl PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/library.map,--exclude-libs,ALL,-z,nodelete)
set_target_properties(anycl PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${ANYCL_LIB_DIR}
    LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/library.map)
add_dependencies(anycl anycl_probe anycl_loader)
