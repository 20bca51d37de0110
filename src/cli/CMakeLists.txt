anycl_module(cli
    SOURCES arguments.cpp terminal.cpp
    USES api os
    LIBRARIES CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)

add_executable(anycl_command main.cpp)
target_link_libraries(anycl_command PRIVATE anycl_cli)
set_target_properties(anycl_command PROPERTIES
    OUTPUT_NAME anycl RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
