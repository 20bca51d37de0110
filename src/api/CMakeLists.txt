anycl_module(api
    SOURCES constants.cpp errors.cpp functions.cpp queries.cpp version.cpp work_groups.cpp
    USES text
    LIBRARIES OpenCL::Headers)

# A loader serves every version, so nothing is deprecated to it.
target_compile_definitions(anycl_api PUBLIC CL_TARGET_OPENCL_VERSION=300)
foreach(version IN ITEMS 1_0 1_1 1_2 2_0 2_1 2_2)
    target_compile_definitions(anycl_api PUBLIC CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
