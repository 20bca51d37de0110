anycl_tests(array
    SOURCES custom_test.cpp memory_test.cpp
        elementwise_test.cpp group_test.cpp reductions_test.cpp scans_test.cpp
        scan_kernel_test.cpp
        linear_algebra_test.cpp random_test.cpp
        histogram_test.cpp sorting_test.cpp
    USES algorithms)

# Oclgrind names the kernel in each report of a race or a stray access.
add_test(NAME Oclgrind.RandomAndMatmul COMMAND array_tests
    --gtest_filter=Random.FillsAnyView*/gpu:Random.Stays*/gpu:Matmul.StaysInside*/gpu:Matmul.Broadcasts*/gpu)
add_test(NAME Oclgrind.Scans COMMAND array_tests
    --gtest_filter=GroupOperations.*:*Scans.*/gpu:ScanLookingBack.Needs*)
set_tests_properties(Oclgrind.RandomAndMatmul Oclgrind.Scans PROPERTIES LABELS array
    ENVIRONMENT "ANYCL_TEST_PLATFORM=Oclgrind;OCLGRIND_DATA_RACES=1"
    FAIL_REGULAR_EXPRESSION "Kernel: +anycl_;OCLGRIND FATAL; 0 tests from")
add_test(NAME Oclgrind.SortAndHistogram COMMAND array_tests
    --gtest_filter=TiledSort.*:Sorts.Search*/gpu:Histograms.Count*/gpu:Histograms.Put*/gpu)
set_tests_properties(Oclgrind.SortAndHistogram PROPERTIES LABELS array
    ENVIRONMENT "ANYCL_TEST_PLATFORM=Oclgrind;OCLGRIND_DATA_RACES=1"
    FAIL_REGULAR_EXPRESSION "Kernel: +anycl_;OCLGRIND FATAL; 0 tests from")
