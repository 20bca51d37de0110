# The host's Python runs the build, and the one whose prefix is ANYCL_TARGET_PYTHON is built against.
# ANYCL_TARGET_ABI is the wheel's ABI tag, such as cp312 or cp314t.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

string(REGEX REPLACE "^cp3" "" release ${ANYCL_TARGET_ABI})
add_library(Python::Module INTERFACE IMPORTED)
if(WIN32)
    set(NB_SUFFIX .${ANYCL_TARGET_ABI}-win_amd64.pyd)
    set(NB_SUFFIX_S .pyd)
    set(Python_SOABI ${ANYCL_TARGET_ABI})
    set(Python_INCLUDE_DIRS ${ANYCL_TARGET_PYTHON}/include)
    target_link_libraries(Python::Module INTERFACE ${ANYCL_TARGET_PYTHON}/libs/python3${release}.lib)
    # Python's headers define the first for MSVC only, and leave the second to the build.
    target_compile_definitions(Python::Module INTERFACE MS_WIN64=)
    if(release MATCHES t$)
        target_compile_definitions(Python::Module INTERFACE Py_GIL_DISABLED=1)
        # GCC 12 takes Python's read of the thread's id, at a small offset from GS, for a null pointer.
        target_compile_options(Python::Module INTERFACE --param=min-pagesize=0)
    endif()
else()
    set(Python_SOABI cpython-3${release}-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
    if(APPLE)
        set(Python_SOABI cpython-3${release}-darwin)
    endif()
    set(NB_SUFFIX_S .abi3.so)
    set(Python_INCLUDE_DIRS ${ANYCL_TARGET_PYTHON}/include/python3.${release})
endif()
target_include_directories(Python::Module INTERFACE ${Python_INCLUDE_DIRS})

# Or nanobind would name the module for the host's Python, and miss that the target's has no GIL.
unset(SKBUILD_SOABI CACHE)
