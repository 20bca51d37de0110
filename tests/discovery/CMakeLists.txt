anycl_tests(discovery
    SOURCES arrangement_test.cpp manifest_test.cpp screening_test.cpp search_test.cpp verdict_cache_test.cpp
            windows_search_test.cpp
    USES discovery mock)
