anycl_tests(array
    SOURCES elementwise_test.cpp group_test.cpp reductions_test.cpp scans_test.cpp
        scan_kernel_test.cpp
        linear_algebra_test.cpp random_test.cpp
    USES algorithms)
