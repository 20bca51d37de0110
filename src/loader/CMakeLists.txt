add_library(anycl_loader SHARED exports.cpp)
target_link_libraries(anycl_loader PRIVATE anycl_dispatch anycl_static_runtime)

# The list of exports comes from the table of functions.
set(table ${PROJECT_SOURCE_DIR}/src/api/functions.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^ANYCL_FUNCTION")
foreach(row IN LISTS rows)
    string(REGEX MATCH [[\(([A-Za-z0-9]+), [0-9]+, ([0-9]), ([0-9]),]] _ "${row}")
    set(node OPENCL_${CMAKE_MATCH_2}.${CMAKE_MATCH_3})
    list(APPEND nodes ${node})
    list(APPEND functions ${CMAKE_MATCH_1})
    string(APPEND names "    ${CMAKE_MATCH_1}\n")
    string(APPEND symbols_${node} "    ${CMAKE_MATCH_1};\n")
endforeach()

if(WIN32)
    # Only a module definition gives 32-bit __stdcall functions their plain names.
    file(CONFIGURE OUTPUT OpenCL.def CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${names}")
    target_sources(anycl_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/OpenCL.def)
    set_target_properties(anycl_loader PROPERTIES
        PREFIX "" OUTPUT_NAME OpenCL RUNTIME_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
    return()
endif()

if(APPLE)
    # dyld refuses a library whose compatibility version is below the one that a program was linked
    # with. That of Khronos' loader is 1, and that of ocl-icd is 2. dyld never unloads the loader,
    # because it has thread-local variables.
    anycl_export_only(anycl_loader ${functions})
    set_target_properties(anycl_loader PROPERTIES
        OUTPUT_NAME OpenCL
        SOVERSION 1
        MACHO_COMPATIBILITY_VERSION 2.0.0
        MACHO_CURRENT_VERSION 3.0.0
        LIBRARY_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
    return()
endif()

# In the version script, each node inherits from the one before.
list(REMOVE_DUPLICATES nodes)
list(SORT nodes)
set(ending "  local: *;\n}")
foreach(node IN LISTS nodes)
    string(APPEND script "${node} {\n  global:\n${symbols_${node}}${ending};\n")
    set(ending "} ${node}")
    string(APPEND empty_nodes "${node} {};\n")
endforeach()
set(version_script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${version_script} CONTENT "${script}")

# Drivers keep pointers into the loader, so dlclose() must not unmap it.
target_link_options(anycl_loader PRIVATE
    LINKER:--version-script=${version_script},-Bsymbolic,-z,nodelete)
set_target_properties(anycl_loader PROPERTIES
    OUTPUT_NAME OpenCL
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR}
    LINK_DEPENDS ${version_script})

# See alias.c.
file(CONFIGURE OUTPUT alias.map CONTENT "${empty_nodes}")
add_library(anycl_loader_alias MODULE alias.c)
set(ANYCL_LOADER_ALIAS anycl_loader_alias PARENT_SCOPE)
target_link_libraries(anycl_loader_alias PRIVATE anycl_loader)
target_link_options(anycl_loader_alias PRIVATE
    LINKER:--no-as-needed,-soname,libOpenCL.so,--version-script=${CMAKE_CURRENT_BINARY_DIR}/alias.map)
set_target_properties(anycl_loader_alias PROPERTIES
    OUTPUT_NAME OpenCL-alias
    # With ".so" in its name, ldconfig would point the link libOpenCL.so at it.
    SUFFIX ""
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN
    LIBRARY_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
