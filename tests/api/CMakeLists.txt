anycl_tests(api SOURCES functions_test.cpp USES api)
