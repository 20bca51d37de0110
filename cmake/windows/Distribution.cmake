# On Windows the four files share one folder. The target `dist` installs and zips them, with
# the C++ library.
install(TARGETS anycl_command anycl_layer_library anycl_loader anycl_probe
    RUNTIME DESTINATION . COMPONENT command)
install(FILES LICENSE DESTINATION . RENAME LICENSE.txt COMPONENT command)

math(EXPR bits "8 * ${CMAKE_SIZEOF_VOID_P}")
add_custom_target(dist
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component command --strip
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component library
    COMMAND ${CMAKE_COMMAND} -E chdir ${CMAKE_INSTALL_PREFIX}
        ${CMAKE_COMMAND} -E tar cf anycl-${PROJECT_VERSION}-win${bits}.zip --format=zip
        OpenCL.dll anycl.exe anycl-layers.dll anycl-probe.exe LICENSE.txt include lib
    VERBATIM)
add_dependencies(dist anycl_command anycl)

# The command waits for drivers and disks, so its size matters and its speed does not. Optimising it
# triples the time that the build takes.
option(ANYCL_OPTIMISE_COMMAND "Optimise the command's own code" ON)
if(MINGW)
    foreach(module IN ITEMS binary cli compiler_log doctor layer_reports selftest)
        target_compile_options(anycl_${module} PRIVATE $<IF:$<BOOL:${ANYCL_OPTIMISE_COMMAND}>,-Os,-O0>)
    endforeach()
    # The single file holds most of these several times: in itself, the loader, the helper and the layer.
    foreach(module IN ITEMS
            api discovery dispatch explain layer_protocol layers os probing sanitizer text)
        target_compile_options(anycl_${module} PRIVATE $<$<CONFIG:Release>:-Os>)
    endforeach()
    # The largest part would put that file over 8 MB. Its time is spent in kernels.
    target_compile_options(anycl_algorithms PRIVATE $<$<CONFIG:Release>:-Os>)
endif()

# Its offsets have 64 bits, and are checked against a buffer's size before they index it.
if(MINGW AND bits EQUAL 32)
    target_compile_options(anycl_binary PRIVATE -Wno-conversion)
    # The engine numbers its axes in 64 bits, and has at most 16.
    foreach(module IN ITEMS array algorithms selftest)
        target_compile_options(anycl_${module} PRIVATE -Wno-conversion)
    endforeach()
    # This code is larger for 32 bits, where it would put the single file over 8 MB.
    foreach(module IN ITEMS array runtime)
        target_compile_options(anycl_${module} PRIVATE $<$<CONFIG:Release>:-Os>)
    endforeach()
endif()
