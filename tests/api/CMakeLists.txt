anycl_tests(api SOURCES functions_test.cpp tables_test.cpp USES api)
target_compile_definitions(api_tests PRIVATE
    ANYCL_OPENCL_HEADERS="$<TARGET_PROPERTY:OpenCL::Headers,INTERFACE_INCLUDE_DIRECTORIES>")
