add_library(anycl_test_support STATIC sandbox.cpp)
target_include_directories(anycl_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(anycl_test_support PUBLIC anycl_os anycl_api GTest::gmock)
target_compile_definitions(anycl_test_support PUBLIC
    ANYCL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    ANYCL_BUILD_DIR="${PROJECT_BINARY_DIR}"
    ANYCL_C_COMPILER="${CMAKE_C_COMPILER}"
    ANYCL_SYSTEM_LOADER="${ANYCL_SYSTEM_LOADER}"
    ANYCL_SANITIZE="${ANYCL_SANITIZE}")
target_precompile_headers(anycl_test_support PRIVATE <filesystem> <random> <gmock/gmock.h>)
# Compiled as the test programs are, or they could not share its precompiled header.
set_target_properties(anycl_test_support PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(anycl_test_support PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIE})

add_library(anycl_test_main OBJECT driver_leaks.cpp main.cpp)
target_link_libraries(anycl_test_main PUBLIC anycl_test_support)
