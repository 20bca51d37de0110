add_executable(anycl_probe main.cpp other_loader.cpp reporter.cpp test_kernel.cpp test_values.cpp)
target_link_libraries(anycl_probe PRIVATE anycl_dispatch anycl_os_helper anycl_static_runtime)
anycl_embed(anycl_probe test_kernel.cl)
set_target_properties(anycl_probe PROPERTIES
    OUTPUT_NAME anycl-probe RUNTIME_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
