if(TARGET anycl::anycl)
    return()
endif()

# anycl's headers include Khronos's. Nothing links libOpenCL.
find_path(ANYCL_OPENCL_INCLUDE_DIR CL/cl.h
    HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../include/anycl/khronos"
          "${CMAKE_CURRENT_LIST_DIR}/../../../include"
    CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT ANYCL_OPENCL_INCLUDE_DIR)
    set(anycl_FOUND FALSE)
    set(anycl_NOT_FOUND_MESSAGE "anycl needs the OpenCL C headers (opencl-c-headers on Debian)")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/anyclTargets.cmake")
target_include_directories(anycl::anycl INTERFACE "${ANYCL_OPENCL_INCLUDE_DIR}")
