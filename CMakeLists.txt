cmake_minimum_required(VERSION 3.25)
project(anycl
    VERSION 0.1.0
    DESCRIPTION "OpenCL that starts on any machine, or says exactly why not"
    LANGUAGES C CXX)

option(ANYCL_BUILD_TESTS "Build the tests" OFF)
option(ANYCL_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ANYCL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ANYCL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(ANYCL_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(src/text)
add_subdirectory(src/os)
add_subdirectory(src/api)
add_subdirectory(src/discovery)
add_subdirectory(src/dispatch)
add_subdirectory(src/loader)
add_subdirectory(src/probe)
add_subdirectory(src/compiler_log)
add_subdirectory(src/runtime)
add_subdirectory(src/binary)
add_subdirectory(src/doctor)
add_subdirectory(src/cli)
include(cmake/Library.cmake)
include(cmake/Install.cmake)

if(ANYCL_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(ANYCL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ANYCL_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
