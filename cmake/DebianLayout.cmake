# Run by cpack on the staged files, to fit them to Debian.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
if(CPACK_DEBIAN_PACKAGE_SHLIBDEPS)
    # Or the alias's need of libOpenCL.so.1 would become a dependency on ocl-icd.
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${prefix}/lib/anycl)
    file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/debian/shlibs.local "libOpenCL 1\n")
endif()

set(share ${prefix}/share)
file(COPY_FILE ${share}/doc/anycl/LICENSE ${share}/doc/anycl/copyright)
if(EXISTS ${share}/man)
    execute_process(COMMAND gzip -9n ${share}/man/man1/anycl.1 COMMAND_ERROR_IS_FATAL ANY)
    # Debian's zsh looks into site-functions only under /usr/local.
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
