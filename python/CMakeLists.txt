# The package is laid out in the build tree as in a wheel, so that the tests import it from there.
set(package ${CMAKE_CURRENT_BINARY_DIR}/anycl)
set(ANYCL_PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} PARENT_SCOPE)

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3 CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

file(GLOB bindings CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} bindings/*.cpp)
nanobind_add_module(anycl_python NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN anycl ${bindings})
# nanobind's own sources are not held to this project's warnings.
target_compile_options(nanobind-static PRIVATE -w)
target_precompile_headers(anycl_python PRIVATE bindings/bindings.hpp)
target_link_libraries(anycl_python PRIVATE anycl_algorithms anycl_layer_reports anycl_layers)
set_target_properties(anycl_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

add_custom_target(anycl_package ALL)
add_dependencies(anycl_package anycl_python anycl_command)

if(WIN32)
    # There the package is only built for a wheel.
    target_link_libraries(anycl_python PRIVATE anycl_static_runtime)
    install(TARGETS anycl_python LIBRARY DESTINATION anycl COMPONENT python)
    install(PROGRAMS $<TARGET_FILE:anycl_command> RENAME anycl-command.exe
        DESTINATION anycl/anycl COMPONENT python)
    install(TARGETS anycl_layer_library anycl_loader anycl_probe
        RUNTIME DESTINATION anycl/anycl COMPONENT python)
    return()
endif()

if(APPLE)
    anycl_export_only(anycl_python PyInit__core)
else()
    # libgcc stays shared, as NumPy has it: Python ends a daemon thread by unwinding it with that copy.
    target_link_options(anycl_python PRIVATE -static-libstdc++)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.map)
    target_link_options(anycl_python PRIVATE LINKER:--version-script=${exports})
    set_target_properties(anycl_python PROPERTIES LINK_DEPENDS ${exports})
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/anycl
    anycl/*.py anycl/*.pyi anycl/py.typed anycl/*.h anycl/*.cl anycl/PKG-INFO)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    file(MAKE_DIRECTORY ${package}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/anycl/${source} ${package}/${source}
        SYMBOLIC COPY_ON_ERROR)
endforeach()

# The module and the command both look for the other parts in anycl/anycl.
file(CREATE_LINK ${ANYCL_PRIVATE_DIR} ${package}/anycl SYMBOLIC)
file(MAKE_DIRECTORY ${ANYCL_PRIVATE_DIR})
file(CREATE_LINK ${ANYCL_BIN_DIR}/anycl ${ANYCL_PRIVATE_DIR}/anycl-command SYMBOLIC)

if(SKBUILD)
    install(TARGETS anycl_python LIBRARY DESTINATION anycl COMPONENT python)
    install(PROGRAMS $<TARGET_FILE:anycl_command> RENAME anycl-command
        DESTINATION anycl/anycl COMPONENT python)
    install(TARGETS anycl_layer_library anycl_loader ${ANYCL_LOADER_ALIAS} anycl_probe
        LIBRARY DESTINATION anycl/anycl COMPONENT python NAMELINK_SKIP
        RUNTIME DESTINATION anycl/anycl COMPONENT python)
endif()
