anycl_tests(runtime
    SOURCES kernel_test.cpp memory_test.cpp objects_test.cpp program_cache_test.cpp
    USES mock runtime)

if(ANYCL_BUILD_EXAMPLES)
    anycl_tests(examples SOURCES examples_test.cpp USES mock NEEDS example_copy)
endif()
