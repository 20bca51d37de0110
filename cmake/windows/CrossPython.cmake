# The host's Python runs the build, and the Windows one in ANYCL_WINDOWS_PYTHON is built against.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB python_dll ${ANYCL_WINDOWS_PYTHON}/python3[0-9]*.dll)
if(NOT python_dll MATCHES "python(3[0-9]+)\\.dll$")
    message(FATAL_ERROR "ANYCL_WINDOWS_PYTHON must name a Windows Python's folder. "
                        "`make windows-wheel` installs one.")
endif()
set(NB_SUFFIX .cp${CMAKE_MATCH_1}-win_amd64.pyd)
set(NB_SUFFIX_S .pyd)
unset(SKBUILD_SOABI CACHE)
unset(Python_SOABI)
set(Python_INCLUDE_DIRS ${ANYCL_WINDOWS_PYTHON}/include)

add_library(Python::Module INTERFACE IMPORTED)
target_include_directories(Python::Module INTERFACE ${Python_INCLUDE_DIRS})
target_link_libraries(Python::Module INTERFACE
    ${ANYCL_WINDOWS_PYTHON}/libs/python${CMAKE_MATCH_1}.lib)
# Python's headers define this for MSVC only.
target_compile_definitions(Python::Module INTERFACE MS_WIN64=)
