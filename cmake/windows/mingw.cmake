# A toolchain for MinGW-w64, once CMAKE_SYSTEM_PROCESSOR is set.
set(CMAKE_SYSTEM_NAME Windows)
set(triple ${CMAKE_SYSTEM_PROCESSOR}-w64-mingw32)

# Of Debian's two variants, only "posix" has std::thread.
find_program(CMAKE_C_COMPILER NAMES ${triple}-gcc-posix ${triple}-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES ${triple}-g++-posix ${triple}-g++ REQUIRED)
set(CMAKE_RC_COMPILER ${triple}-windres)

set(CMAKE_FIND_ROOT_PATH /usr/${triple})
include(${CMAKE_CURRENT_LIST_DIR}/../FindInRootOnly.cmake)

# GNU ar and ld take minutes over a PE object with many inline functions, and LLVM's a moment.
find_program(CMAKE_AR NAMES llvm-ar ${triple}-ar REQUIRED)
find_program(CMAKE_RANLIB NAMES llvm-ranlib ${triple}-ranlib REQUIRED)
