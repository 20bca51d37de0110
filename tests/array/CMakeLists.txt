anycl_tests(array
    SOURCES custom_test.cpp memory_test.cpp printing_test.cpp
        elementwise_test.cpp group_test.cpp expression_test.cpp kernel_cache_test.cpp math_functions_test.cpp typed_test.cpp
        launch_test.cpp reductions_test.cpp scans_test.cpp
        reduction_order_test.cpp scan_kernel_test.cpp
        strided_access_test.cpp
        linear_algebra_test.cpp pipelined_product_test.cpp random_test.cpp
        numpy_functions_test.cpp
        histogram_test.cpp sorting_test.cpp
        fusion_test.cpp interpreter_test.cpp postponed_builds_test.cpp
    USES algorithms)
