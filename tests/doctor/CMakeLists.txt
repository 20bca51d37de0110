anycl_tests(doctor
    SOURCES
        command_test.cpp
        direct_test.cpp
        doctor_fixture.cpp
        drivers_test.cpp
        hardware_test.cpp
        intel_gpus_test.cpp
        macos_files_test.cpp
        macos_test.cpp
        packages_test.cpp
        program_test.cpp
        properties_test.cpp
        registration_test.cpp
        saved_facts_test.cpp
        thorough_test.cpp
        windows_test.cpp
    USES binary_fixtures doctor mock
    NEEDS anycl_command direct_driver list_devices)
target_compile_definitions(doctor_tests PRIVATE DIRECT_DRIVER="$<TARGET_FILE:direct_driver>")
