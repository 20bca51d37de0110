anycl_module(probing
    SOURCES other_loader.cpp probe.cpp reporter.cpp test_kernel.cpp test_values.cpp
    USES dispatch os_helper)
anycl_embed(anycl_probing test_kernel.cl)

add_executable(anycl_probe main.cpp)
target_link_libraries(anycl_probe PRIVATE anycl_probing anycl_static_runtime)
set_target_properties(anycl_probe PROPERTIES
    OUTPUT_NAME anycl-probe RUNTIME_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
if(APPLE)
    anycl_export_only(anycl_probe _mh_execute_header)
endif()
