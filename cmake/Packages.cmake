# What `cpack` makes of the install rules: a tarball and a .deb.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The anycl authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_FILE_NAME anycl-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DESCRIPTION
"A drop-in OpenCL loader that repairs what can be repaired, a command that
names the cause of the rest, and a C++20 library with device arrays.
The loader has a folder of its own, and does not replace the system's.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
if(NOT ANYCL_OpenCLHeaders_HEADERS)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS opencl-c-headers)
endif()
if(ANYCL_PORTABLE)
    # dpkg-shlibdeps would answer for the host's processor and libraries.
    list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.17)" libgcc-s1 "libstdc++6 (>= 12)")
    list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
    set(debian_name_of_x86_64 amd64)
    set(debian_name_of_aarch64 arm64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${debian_name_of_${CMAKE_SYSTEM_PROCESSOR}})
else()
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

# CPack's own shlibs file would offer the private loader to other packages too.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/shlibs)
file(WRITE ${CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA}
    "libanycl ${PROJECT_VERSION_MAJOR} anycl (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
