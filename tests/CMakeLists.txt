include(GoogleTest)

add_subdirectory(support)
if(LINUX)
    add_subdirectory(mock)
endif()

# anycl_tests(NAME SOURCES file... [USES module...] [LIBRARIES target...] [NEEDS target...]
# [SHARDS count]) builds NAME_tests and labels its cases NAME. NEEDS lists what the tests run or load.
# Each case gets a process of its own, unless they are dealt to that many SHARDS.
function(anycl_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 suite "" "SHARDS" "SOURCES;USES;LIBRARIES;NEEDS")
    list(TRANSFORM suite_USES PREPEND anycl_)
    add_executable(${name}_tests ${suite_SOURCES})
    target_link_libraries(${name}_tests PRIVATE
        anycl_test_main anycl_test_support ${suite_USES} ${suite_LIBRARIES})
    target_precompile_headers(${name}_tests REUSE_FROM anycl_test_support)
    # In bin/, a test finds the probe helper as the command does.
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
    if(suite_NEEDS)
        add_dependencies(${name}_tests ${suite_NEEDS})
    endif()
    if(NOT suite_SHARDS)
        gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
            NO_PRETTY_VALUES PROPERTIES LABELS ${name})
        return()
    endif()
    math(EXPR last "${suite_SHARDS} - 1")
    foreach(shard RANGE ${last})
        add_test(NAME ${name}/shard_${shard} COMMAND ${name}_tests --gtest_brief=1)
        set_tests_properties(${name}/shard_${shard} PROPERTIES LABELS ${name}
            ENVIRONMENT "GTEST_TOTAL_SHARDS=${suite_SHARDS};GTEST_SHARD_INDEX=${shard}")
    endforeach()
endfunction()

add_subdirectory(text)
add_subdirectory(os)
add_subdirectory(api)
add_subdirectory(compiler_log)
add_subdirectory(array)
add_subdirectory(explain)
if(ANYCL_BUILD_PYTHON)
    add_subdirectory(python)
endif()

# The others rely on ELF, on /proc or on Debian's drivers.
if(NOT LINUX)
    return()
endif()
add_subdirectory(discovery)
add_subdirectory(loader)
add_subdirectory(layers)
add_subdirectory(emulation)
add_subdirectory(runtime)
add_subdirectory(driver_bugs)
add_subdirectory(binary)
add_subdirectory(doctor)
add_subdirectory(fuzz)
add_subdirectory(cli)
add_subdirectory(install)
if(ANYCL_BUILD_PYTHON)
    add_subdirectory(docs)
    add_subdirectory(machines)
endif()
