add_executable(loader_bench loader_bench.cpp)
target_link_libraries(loader_bench PRIVATE anycl_api anycl_os benchmark::benchmark)
target_compile_definitions(loader_bench PRIVATE
    ANYCL_LOADER="$<TARGET_FILE:anycl_loader>" ANYCL_SYSTEM_LOADER="${ANYCL_SYSTEM_LOADER}")
add_dependencies(loader_bench anycl_loader anycl_probe)
set_target_properties(loader_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})

add_library(launch_baseline MODULE launch_baseline.cpp)
target_link_libraries(launch_baseline PRIVATE anycl_api)

add_library(counting_driver MODULE counting_driver.cpp)
target_link_libraries(counting_driver PRIVATE anycl_api ${CMAKE_DL_LIBS})

add_executable(tools_bench tools_bench.cpp)
target_link_libraries(tools_bench PRIVATE anycl_loader OpenCL::Headers)
set_target_properties(tools_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
