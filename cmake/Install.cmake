# The folders are fixed, not GNUInstallDirs', since the parts find each other by relative path.
install(TARGETS anycl_command RUNTIME DESTINATION bin COMPONENT command)
install(TARGETS anycl_layer_library anycl_loader ${ANYCL_LOADER_ALIAS} anycl_probe
    LIBRARY DESTINATION lib/anycl COMPONENT command
    RUNTIME DESTINATION lib/anycl COMPONENT command)

install(FILES LICENSE README.md DESTINATION share/doc/anycl COMPONENT documentation)
install(DIRECTORY docs DESTINATION share/doc/anycl COMPONENT documentation)

# The command writes its own manual and completions, so a build that cannot run it has none.
function(anycl_install_output path)
    set(file ${PROJECT_BINARY_DIR}/${path})
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_custom_command(OUTPUT ${file} COMMAND anycl_command ${ARGN} > ${file}
        DEPENDS anycl_command VERBATIM)
    target_sources(anycl_manuals PRIVATE ${file})
    install(FILES ${file} DESTINATION ${folder} COMPONENT documentation)
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_custom_target(anycl_manuals ALL)
    anycl_install_output(share/man/man1/anycl.1 manual)
    anycl_install_output(share/bash-completion/completions/anycl completion bash)
    anycl_install_output(share/zsh/site-functions/_anycl completion zsh)
    anycl_install_output(share/fish/vendor_completions.d/anycl.fish completion fish)
endif()

if(PROJECT_IS_TOP_LEVEL AND LINUX)
    include(${CMAKE_CURRENT_LIST_DIR}/Packages.cmake)
endif()
