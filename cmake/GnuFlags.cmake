# The flags for GCC and Clang.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
# The host's share of an array operation must round as NumPy does, also where there is an FMA.
add_compile_options(-ffp-contract=off)
# When it optimises, GCC 12 raises this for any nested aggregate that holds a string.
add_compile_options($<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects every function that takes a temporary and returns a reference, such as a cache.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(ANYCL_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(ANYCL_SANITIZE)
    add_compile_options(-fsanitize=${ANYCL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ANYCL_SANITIZE})
endif()

if(APPLE)
    include(${CMAKE_CURRENT_LIST_DIR}/macos/Flags.cmake)
    return()
endif()
add_compile_options(-ffunction-sections -fdata-sections -fno-semantic-interposition)
add_link_options(LINKER:--gc-sections,--as-needed)
if(NOT ANYCL_SANITIZE)
    target_link_options(anycl_static_runtime INTERFACE -static-libstdc++ -static-libgcc)
endif()
