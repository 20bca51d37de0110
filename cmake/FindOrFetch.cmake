# Supplies a dependency from the machine if it is there, and else from a pinned release.

set(ANYCL_DOWNLOAD_URL https://github.com CACHE STRING "Where missing dependencies come from")
mark_as_advanced(ANYCL_DOWNLOAD_URL)

# Unpacks a release into `folder`, or sets anycl_download_failure.
function(anycl_fetch_release name url sha256 folder)
    # Offline, FetchContent tries for over a minute, and then names no package to install.
    file(DOWNLOAD ${ANYCL_DOWNLOAD_URL}/robots.txt TLS_VERIFY ON TIMEOUT 10 STATUS status)
    if(status MATCHES "^(5|6|7|28);(.*)")
        set(anycl_download_failure "${ANYCL_DOWNLOAD_URL} cannot be reached: ${CMAKE_MATCH_2}")
        return(PROPAGATE anycl_download_failure)
    endif()
    # The prefix leaves a name such as fmt to a parent project, and a subfolder that does not exist
    # keeps the release's own build files from being run.
    include(FetchContent)
    FetchContent_Declare(anycl_${name} URL ${url} URL_HASH SHA256=${sha256} TLS_VERIFY ON
        INACTIVITY_TIMEOUT 30 SOURCE_DIR ${folder} SOURCE_SUBDIR not-built)
    FetchContent_MakeAvailable(anycl_${name})
endfunction()

function(anycl_import_headers target folder)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${folder})
    if(target STREQUAL fmt::fmt-header-only)
        target_compile_definitions(${target} INTERFACE FMT_HEADER_ONLY=1)
    endif()
endfunction()

# A library of headers is used without its build files, which would add options and install rules.
function(anycl_use_source name target header source)
    foreach(folder IN ITEMS ${source}/include ${source})
        if(header AND EXISTS ${folder}/${header})
            anycl_import_headers(${target} ${folder})
            set(ANYCL_${name}_HEADERS ${folder} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    if(NOT EXISTS ${source}/CMakeLists.txt)
        message(FATAL_ERROR "${source} does not hold the source of ${name}.")
    endif()
    add_subdirectory(${source} _deps/${name}-build EXCLUDE_FROM_ALL SYSTEM)
endfunction()

# anycl_dependency(NAME TARGET target [VERSION least] [HEADER file] DEBIAN package
#                  RELEASE owner/repository tag sha256)
# HEADER marks a library of headers. ANYCL_<NAME>_HEADERS is set if those are not the machine's.
function(anycl_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 wanted "" "TARGET;VERSION;HEADER;DEBIAN" RELEASE)
    list(POP_FRONT wanted_RELEASE repository tag sha256)
    string(TOUPPER ${name} upper)
    set(source "${FETCHCONTENT_SOURCE_DIR_${upper}}")

    if(NOT TARGET ${wanted_TARGET} AND NOT source AND NOT CMAKE_DISABLE_FIND_PACKAGE_${name})
        # A package whose folder was named is taken at its word, as it may state no version.
        if(${name}_DIR)
            unset(wanted_VERSION)
        endif()
        find_package(${name} ${wanted_VERSION} CONFIG QUIET)
        # Headers may have been installed without CMake's files.
        if(wanted_HEADER AND NOT ${name}_FOUND AND NOT ${name}_CONSIDERED_VERSIONS)
            find_path(anycl_bare_headers ${wanted_HEADER} NO_CACHE)
            if(anycl_bare_headers)
                anycl_import_headers(${wanted_TARGET} ${anycl_bare_headers})
            endif()
        endif()
    endif()
    if(TARGET ${wanted_TARGET})
        return()
    endif()

    if(NOT source)
        set(source ${PROJECT_BINARY_DIR}/_deps/${name}-${tag})
        if(NOT EXISTS ${source}/CMakeLists.txt AND FETCHCONTENT_FULLY_DISCONNECTED)
            set(anycl_download_failure "FETCHCONTENT_FULLY_DISCONNECTED forbids downloads")
        elseif(NOT EXISTS ${source}/CMakeLists.txt AND NOT anycl_download_failure)
            message(STATUS "Downloading ${name} ${tag}, as ${wanted_DEBIAN} is absent or too old")
            anycl_fetch_release(${name}
                ${ANYCL_DOWNLOAD_URL}/${repository}/archive/refs/tags/${tag}.tar.gz ${sha256} ${source})
        endif()
        if(NOT EXISTS ${source}/CMakeLists.txt)
            list(APPEND anycl_missing_packages ${wanted_DEBIAN})
            string(APPEND anycl_missing_sources
                "\n   -DFETCHCONTENT_SOURCE_DIR_${upper}=DIR  (${repository} ${tag})")
            return(PROPAGATE anycl_download_failure anycl_missing_packages anycl_missing_sources)
        endif()
    endif()
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_SOURCE_DIR})
    anycl_use_source(${name} ${wanted_TARGET} "${wanted_HEADER}" ${source})
    return(PROPAGATE ANYCL_${name}_HEADERS)
endfunction()

# One message names all that is missing, so that one command can install it.
function(anycl_require_dependencies)
    if(anycl_missing_packages)
        list(JOIN anycl_missing_packages " " packages)
        # CMake leaves a line as it is if it starts with a space.
        message(FATAL_ERROR " anycl lacks build dependencies. On Debian or Ubuntu:\n"
            "   apt-get install ${packages}\n"
            " Or name folders that hold their source:${anycl_missing_sources}\n"
            " ${anycl_download_failure}")
    endif()
endfunction()
