anycl_tests(text SOURCES text_test.cpp USES text)
