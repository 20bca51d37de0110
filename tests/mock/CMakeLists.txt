add_library(anycl_mock_library MODULE driver.cpp objects.cpp posix.cpp scenario.cpp)
target_link_libraries(anycl_mock_library PRIVATE anycl_api anycl_os anycl_static_runtime)
target_include_directories(anycl_mock_library PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(anycl_mock_library PRIVATE LINKER:-Bsymbolic,--exclude-libs,ALL)
# Without this, copies of the library would share their static variables.
target_compile_options(anycl_mock_library PRIVATE -fvisibility=hidden)

add_library(anycl_mock STATIC mock_driver.cpp machine.cpp)
target_link_libraries(anycl_mock PUBLIC anycl_test_support)
target_compile_definitions(anycl_mock PUBLIC
    ANYCL_MOCK_LIBRARY="$<TARGET_FILE:anycl_mock_library>"
    ANYCL_COMMAND="${ANYCL_BIN_DIR}/anycl"
    ANYCL_PRIVATE_DIR="${ANYCL_PRIVATE_DIR}")
add_dependencies(anycl_mock anycl_mock_library anycl_loader anycl_probe)
