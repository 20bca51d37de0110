include(${CMAKE_CURRENT_LIST_DIR}/FindOrFetch.cmake)

anycl_dependency(OpenCLHeaders TARGET OpenCL::Headers HEADER CL/cl.h DEBIAN opencl-c-headers
    RELEASE KhronosGroup/OpenCL-Headers v2024.10.24
            159f2a550592bae49859fee83d372acd152328fdf95c0dcd8b9409f8fad5db93)
anycl_dependency(CLI11 VERSION 2.1 TARGET CLI11::CLI11 HEADER CLI/CLI.hpp DEBIAN libcli11-dev
    RELEASE CLIUtils/CLI11 v2.4.2
            f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
anycl_dependency(fmt VERSION 9 TARGET fmt::fmt-header-only HEADER fmt/format.h DEBIAN libfmt-dev
    RELEASE fmtlib/fmt 11.0.2
            6cb1e6d37bdcb756dbbe59be438790db409cdb4868c66e888d5df9f13f7c027f)
anycl_dependency(nlohmann_json VERSION 3.11 TARGET nlohmann_json::nlohmann_json
    HEADER nlohmann/json.hpp DEBIAN nlohmann-json3-dev
    RELEASE nlohmann/json v3.11.3
            0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)

if(ANYCL_BUILD_TESTS)
    set(INSTALL_GTEST OFF)
    anycl_dependency(GTest TARGET GTest::gmock DEBIAN libgmock-dev
        RELEASE google/googletest v1.15.2
                7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926)
endif()
if(ANYCL_BUILD_BENCHMARKS AND NOT APPLE)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    anycl_dependency(benchmark TARGET benchmark::benchmark DEBIAN libbenchmark-dev
        RELEASE google/benchmark v1.9.1
                32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981)
endif()
anycl_require_dependencies()
include(${CMAKE_CURRENT_LIST_DIR}/VkFFT.cmake)

if(LINUX AND (ANYCL_BUILD_TESTS OR ANYCL_BUILD_BENCHMARKS))
    # The peer that they compare with.
    find_file(ANYCL_SYSTEM_LOADER libOpenCL.so.1 REQUIRED NO_DEFAULT_PATH
        PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib)
endif()

find_package(Threads REQUIRED)
