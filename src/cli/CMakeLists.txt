anycl_module(cli
    SOURCES
        arguments.cpp
        check.cpp
        check_input.cpp
        check_options.cpp
        check_report.cpp
        command_spec.cpp
        completion.cpp
        completion_bash.cpp
        completion_fish.cpp
        completion_zsh.cpp
        deps.cpp
        deps_json.cpp
        deps_problems.cpp
        deps_remedies.cpp
        deps_tree.cpp
        doctor.cpp
        doctor_output.cpp
        doctor_selftests.cpp
        explain.cpp
        explain_arguments.cpp
        info.cpp
        info_kernel.cpp
        info_report.cpp
        info_values.cpp
        input.cpp
        manual.cpp
        own_files.cpp
        run.cpp
        run_on_macos.cpp
        run_on_windows.cpp
        sanitize.cpp
        selftest.cpp
        terminal.cpp
        tool_run.cpp
        trace.cpp
        unpack.cpp
    USES api binary compiler_log discovery doctor explain layer_reports runtime selftest
    LIBRARIES CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)

# The command waits for drivers and disks, and its single file must stay under 8 MB.
if(ANYCL_PORTABLE)
    foreach(module IN ITEMS binary cli compiler_log doctor explain layer_reports selftest)
        target_compile_options(anycl_${module} PRIVATE -Os)
    endforeach()
endif()

add_executable(anycl_command main.cpp)
target_link_libraries(anycl_command PRIVATE anycl_cli anycl_static_runtime)
add_dependencies(anycl_command anycl_layer_library anycl_loader anycl_probe)
if(TARGET anycl_loader_alias)
    add_dependencies(anycl_command anycl_loader_alias)
endif()
set_target_properties(anycl_command PROPERTIES
    OUTPUT_NAME anycl RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
if(APPLE)
    anycl_export_only(anycl_command _mh_execute_header)
endif()
