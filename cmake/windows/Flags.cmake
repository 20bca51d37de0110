# Windows 10 or later, and binaries that need no DLL but the system's own.
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)

if(MSVC)
    set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)
    # 5030 is for the gnu:: attributes, which are only hints.
    add_compile_options(/utf-8 /permissive- /Zc:preprocessor /bigobj /wd5030)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
    return()
endif()

# PE has no symbol visibility, and its linker gains nothing from a section for each function.
add_compile_options(-Wno-attributes -fno-function-sections -fno-data-sections -Wa,-mbig-obj)
target_link_options(anycl_static_runtime INTERFACE -static)
add_link_options(LINKER:--no-insert-timestamp)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    add_link_options(LINKER:--enable-stdcall-fixup,--large-address-aware)
endif()

# Debian's MinGW has the path of GNU ld built in and ignores -fuse-ld, so lld takes collect2's place.
find_program(ANYCL_LLD ld.lld)
if(ANYCL_LLD AND CMAKE_HOST_UNIX)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/linker/collect2
        CONTENT "#!/bin/sh\nexec '${ANYCL_LLD}' \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    add_link_options(-B${PROJECT_BINARY_DIR}/linker -fno-use-linker-plugin)
endif()
