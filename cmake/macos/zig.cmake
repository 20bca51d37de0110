# A toolchain that builds for macOS on Linux: Zig's Clang, the SDK that scripts/macos_sdk.py makes
# of Zig's files, and conda-forge's lld, which takes the options of Apple's linker.
set(ANYCL_PORTABLE ON)
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build)

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20)
set(CMAKE_SYSTEM_PROCESSOR ${ANYCL_PROCESSOR})
set(CMAKE_OSX_DEPLOYMENT_TARGET 11.0 CACHE STRING "The oldest macOS")
set(CMAKE_OSX_SYSROOT ${tools}/macos-sdk/${ANYCL_PROCESSOR} CACHE PATH "The SDK")

set(clang ${tools}/zig/ziglang/zig clang)
set(CMAKE_C_COMPILER ${clang})
set(CMAKE_CXX_COMPILER ${clang})
foreach(language IN ITEMS C CXX)
    set(CMAKE_${language}_FLAGS_INIT
        "--target=${ANYCL_PROCESSOR}-apple-macos11 \"--config=${tools}/macos-sdk/compiler.cfg\"")
endforeach()
# On arm64, libSystem has no function that divides complex numbers. This inlines NumPy's method.
string(APPEND CMAKE_CXX_FLAGS_INIT " -fcomplex-arithmetic=improved")
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-lc++ -lc++abi")
# lld signs only for arm64 unless it is asked.
foreach(kind IN ITEMS EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT
        "-fuse-ld=lld \"--ld-path=${tools}/conda/lld/bin/ld64.lld\" -Wl,-adhoc_codesign")
endforeach()

find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
# A change after linking would break a file's signature. The linker has stripped it already.
set(CMAKE_STRIP true CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")

set(CMAKE_FIND_ROOT_PATH ${CMAKE_OSX_SYSROOT})
include(${CMAKE_CURRENT_LIST_DIR}/../FindInRootOnly.cmake)
