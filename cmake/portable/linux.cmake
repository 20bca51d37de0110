# A toolchain of conda-forge's GCC and glibc 2.17, which scripts/make_dist.py puts into build/conda.
set(ANYCL_PORTABLE ON)
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/conda/linux-${ANYCL_PROCESSOR})
set(triple ${ANYCL_PROCESSOR}-conda-linux-gnu)

set(CMAKE_C_COMPILER ${tools}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${tools}/bin/${triple}-g++)
if(NOT CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL ANYCL_PROCESSOR)
    set(CMAKE_SYSTEM_NAME Linux)
    set(CMAKE_SYSTEM_PROCESSOR ${ANYCL_PROCESSOR})
    set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${ANYCL_PROCESSOR}-static -L ${tools}/${triple}/sysroot)
endif()

set(CMAKE_FIND_ROOT_PATH ${tools}/${triple}/sysroot)
include(${CMAKE_CURRENT_LIST_DIR}/../FindInRootOnly.cmake)

# That glibc keeps threads in libpthread. The C++ runtime refers to it weakly, so the linker would
# drop it as unneeded, and the runtime would then take no locks.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-Wl,--push-state,--no-as-needed -lpthread -Wl,--pop-state")
