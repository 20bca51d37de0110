# Each dependency is taken from the machine if it is there, and else downloaded at a pinned release.
include(FetchContent)

macro(anycl_dependency name repository tag debian_package)
    find_package(${name} CONFIG QUIET)
    if(NOT ${name}_FOUND)
        message(STATUS "${name} is not installed, so ${tag} is downloaded. "
                       "To build offline, install ${debian_package}.")
        FetchContent_Declare(${name}
            URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
            SYSTEM)
        FetchContent_MakeAvailable(${name})
    endif()
endmacro()

anycl_dependency(OpenCLHeaders KhronosGroup/OpenCL-Headers v2024.10.24 opencl-c-headers)
anycl_dependency(CLI11 CLIUtils/CLI11 v2.4.2 libcli11-dev)
anycl_dependency(fmt fmtlib/fmt 11.0.2 libfmt-dev)
anycl_dependency(nlohmann_json nlohmann/json v3.11.3 nlohmann-json3-dev)

if(ANYCL_BUILD_TESTS)
    set(INSTALL_GTEST OFF)
    anycl_dependency(GTest google/googletest v1.15.2 libgmock-dev)
endif()
if(ANYCL_BUILD_BENCHMARKS)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    anycl_dependency(benchmark google/benchmark v1.9.1 libbenchmark-dev)
endif()
if(ANYCL_BUILD_TESTS OR ANYCL_BUILD_BENCHMARKS)
    # The peer that they compare with.
    find_file(ANYCL_SYSTEM_LOADER libOpenCL.so.1 REQUIRED NO_DEFAULT_PATH
        PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib)
endif()

find_package(Threads REQUIRED)
