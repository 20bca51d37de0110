# The settings that all targets share, and the function that makes a folder of src/ a target.

# The build tree has the layout of an installed one, since the parts find each other by relative path.
set(ANYCL_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ANYCL_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(ANYCL_PRIVATE_DIR ${ANYCL_LIB_DIR}/anycl)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# A parent project's choices would hide the library's symbols, or rename files that we look for.
if(CMAKE_CXX_VISIBILITY_PRESET)
    set(CMAKE_CXX_VISIBILITY_PRESET default)
endif()
set(CMAKE_DEBUG_POSTFIX "")

# Most of a file's cost is the standard library's headers, so a target's files are compiled together.
# The price: a name in an unnamed namespace must not mean two things within one target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# Spares a binary the machine's C++ runtime, which may be absent, or older than a driver's.
add_library(anycl_static_runtime INTERFACE)
if(NOT MSVC)
    include(${CMAKE_CURRENT_LIST_DIR}/GnuFlags.cmake)
endif()
if(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/windows/Flags.cmake)
endif()

# anycl_module(NAME SOURCES file... [USES module...] [LIBRARIES target...]) defines anycl_NAME.
function(anycl_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES;LIBRARIES")
    list(TRANSFORM module_USES PREPEND anycl_)
    add_library(anycl_${name} STATIC ${module_SOURCES})
    target_include_directories(anycl_${name} PUBLIC
        ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(anycl_${name} PUBLIC ANYCL_VERSION="${PROJECT_VERSION}")
    target_link_libraries(anycl_${name} PUBLIC ${module_USES} ${module_LIBRARIES})
endfunction()

# anycl_embed(TARGET FILE...) lets TARGET's sources `#include "FILE.inc"` for a string literal of FILE.
# In a .cl file, a line `#include <anycl/NAME.h>` is replaced by that header of the Python package, so
# that the engine's kernels and users' kernels share its code.
function(anycl_embed target)
    foreach(path IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        cmake_path(GET path FILENAME name)
        file(READ ${path} contents)
        while(name MATCHES "\\.cl$" AND contents MATCHES "\n#include <(anycl/[a-z_]+\\.h)>")
            set(header ${PROJECT_SOURCE_DIR}/python/anycl/cl/${CMAKE_MATCH_1})
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
            file(READ ${header} included)
            string(REPLACE "${CMAKE_MATCH_0}" "\n${included}" contents "${contents}")
        endwhile()
        file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@contents@)embedded\"\n" @ONLY)
    endforeach()
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
