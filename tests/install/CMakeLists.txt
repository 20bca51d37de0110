anycl_tests(install SOURCES install_test.cpp USES mock NEEDS anycl anycl_command)
target_compile_definitions(install_tests PRIVATE ANYCL_CMAKE="${CMAKE_COMMAND}")
