# The flags for Mach-O, which Apple's linker and lld both take.

# Apple's libc++ has std::to_chars for floating-point numbers only from then on. A toolchain that
# links its own libc++ has no such limit.
if(CMAKE_CXX_COMPILER_ID STREQUAL AppleClang AND CMAKE_OSX_DEPLOYMENT_TARGET
        AND CMAKE_OSX_DEPLOYMENT_TARGET VERSION_LESS 13.3)
    message(FATAL_ERROR "Apple's compiler builds anycl for macOS 13.3 or later, and the target is "
        "${CMAKE_OSX_DEPLOYMENT_TARGET}. Set MACOSX_DEPLOYMENT_TARGET=13.3.")
endif()

# A function that is newer than the oldest macOS would be a null pointer there.
add_compile_options(-Werror=unguarded-availability)
# Stripping is left to the linker, which signs the file afterwards.
add_link_options(LINKER:-dead_strip $<$<CONFIG:Release>:LINKER:-x,-S>)
set(CMAKE_MACOSX_RPATH ON)
# On another host, CMake 3 knows no run paths for macOS, and makes install names absolute.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
set(CMAKE_SHARED_LIBRARY_RUNTIME_CXX_FLAG -Wl,-rpath,)

# anycl_export_only(TARGET NAME...) hides all other symbols. dyld would merge an exported inline
# function or `operator new` with the program's own.
function(anycl_export_only target)
    list(TRANSFORM ARGN REPLACE "^.+$" "_\\0\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" lines)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
    file(CONFIGURE OUTPUT ${file} CONTENT "${lines}")
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${file})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${file})
endfunction()
