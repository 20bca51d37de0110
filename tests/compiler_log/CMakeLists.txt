anycl_tests(compiler_log SOURCES compiler_log_test.cpp USES compiler_log)
