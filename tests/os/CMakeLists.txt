set(on_any_system
    children_test.cpp files_test.cpp limits_test.cpp process_test.cpp windows_rules_test.cpp)
if(APPLE)
    anycl_tests(os SOURCES ${on_any_system} macos_test.cpp USES os)
    return()
endif()

set(os ${PROJECT_SOURCE_DIR}/src/os)
anycl_tests(os
    SOURCES ${on_any_system} library_test.cpp mach_o_test.cpp memory_limit_test.cpp signals_test.cpp
        ${os}/mach_o.cpp
    USES os)
set_source_files_properties(${os}/mach_o.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# macOS's way to start children needs only POSIX. Here its definitions come before the library's, so
# the linker takes them.
add_executable(macos_children_tests children_test.cpp process_test.cpp
    ${os}/macos/hidden_process.cpp ${os}/macos/process.cpp ${os}/macos/supervisor.cpp
    ${os}/posix/attended_process.cpp ${os}/posix/process.cpp)
target_link_libraries(macos_children_tests PRIVATE anycl_test_main anycl_test_support)
target_link_options(macos_children_tests PRIVATE LINKER:--allow-multiple-definition)
target_precompile_headers(macos_children_tests REUSE_FROM anycl_test_support)
add_test(NAME os/macos_children
    COMMAND macos_children_tests --gtest_filter=-Process.TheHostGetsNoSignalAndHasNoChild)
set_tests_properties(os/macos_children PROPERTIES LABELS os)
add_dependencies(os_tests macos_children_tests)
