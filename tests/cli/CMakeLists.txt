anycl_tests(cli
    SOURCES
        run_test.cpp
    USES mock
    LIBRARIES nlohmann_json::nlohmann_json
    NEEDS anycl_command list_devices)
