# The dependencies are headers only, so a cross-build can use the host's. Their own CMake packages
# would put /usr/include, and so glibc, on the compiler's path. A folder of links stands in for it.
function(anycl_use_host_headers name header)
    find_path(ANYCL_HOST_${name} ${header} PATHS /usr/local/include /usr/include
        NO_CMAKE_FIND_ROOT_PATH)
    if(NOT ANYCL_HOST_${name} OR FETCHCONTENT_SOURCE_DIR_${name})
        return()
    endif()
    set(links ${PROJECT_BINARY_DIR}/host-headers)
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${links}/include)
    file(CREATE_LINK ${ANYCL_HOST_${name}}/${folder} ${links}/include/${folder} SYMBOLIC)
    set(FETCHCONTENT_SOURCE_DIR_${name} ${links} PARENT_SCOPE)
endfunction()

anycl_use_host_headers(OPENCLHEADERS CL/cl.h)
anycl_use_host_headers(CLI11 CLI/CLI.hpp)
anycl_use_host_headers(FMT fmt/format.h)
anycl_use_host_headers(NLOHMANN_JSON nlohmann/json.hpp)
