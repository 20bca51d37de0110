if(TARGET anycl::anycl)
    return()
endif()

# anycl's headers include Khronos's. Nothing links libOpenCL.
# Those that were installed with anycl come first, also where a toolchain confines the search.
find_path(ANYCL_OPENCL_INCLUDE_DIR CL/cl.h NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../include/anycl/khronos"
          "${CMAKE_CURRENT_LIST_DIR}/../../../include")
find_path(ANYCL_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT ANYCL_OPENCL_INCLUDE_DIR)
    set(anycl_FOUND FALSE)
    set(anycl_NOT_FOUND_MESSAGE "anycl needs the OpenCL C headers (opencl-c-headers on Debian)")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/anyclTargets.cmake")
target_include_directories(anycl::anycl INTERFACE "${ANYCL_OPENCL_INCLUDE_DIR}")
