# The dependencies are headers only, so a cross-build can use the host's. Their own CMake packages
# would put /usr/include, and so glibc, on the compiler's path. These name a folder of links.
set(host_headers ${PROJECT_BINARY_DIR}/host-headers)

function(anycl_host_package name target header)
    find_path(ANYCL_HOST_${name} ${header} PATHS /usr/local/include /usr/include
        NO_CMAKE_FIND_ROOT_PATH)
    if(NOT ANYCL_HOST_${name})
        return()
    endif()
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${host_headers}/include)
    file(CREATE_LINK ${ANYCL_HOST_${name}}/${folder} ${host_headers}/include/${folder} SYMBOLIC)
    file(CONFIGURE OUTPUT ${host_headers}/${name}Config.cmake @ONLY CONTENT [[
add_library(@target@ INTERFACE IMPORTED)
target_include_directories(@target@ INTERFACE "@host_headers@/include")
target_compile_definitions(@target@ INTERFACE @ARGN@)
]])
    set(${name}_DIR ${host_headers} CACHE PATH "" FORCE)
endfunction()

anycl_host_package(OpenCLHeaders OpenCL::Headers CL/cl.h)
anycl_host_package(CLI11 CLI11::CLI11 CLI/CLI.hpp)
anycl_host_package(fmt fmt::fmt-header-only fmt/core.h FMT_HEADER_ONLY=1)
anycl_host_package(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json.hpp)
