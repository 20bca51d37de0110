add_executable(example_copy copy.cpp)
target_link_libraries(example_copy PRIVATE anycl::anycl)
set_target_properties(example_copy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
