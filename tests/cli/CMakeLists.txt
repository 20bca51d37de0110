anycl_tests(cli
    SOURCES
        check_test.cpp
        deps_test.cpp
        explain_test.cpp
        info_test.cpp
        run_on_macos_test.cpp
        run_test.cpp
    USES binary_fixtures cli mock
    LIBRARIES nlohmann_json::nlohmann_json
    NEEDS anycl_command list_devices)
