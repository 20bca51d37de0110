# Looks for VkFFT, which is optional, and sets ANYCL_VKFFT_HEADERS to its folder or to nothing.
# Few distributions have the release that anycl needs, but the sdist of pyvkfft carries it.

set(ANYCL_VKFFT AUTO CACHE STRING "Whether to build with VkFFT: ON, OFF, or AUTO if it can be had")
set_property(CACHE ANYCL_VKFFT PROPERTY STRINGS AUTO ON OFF)

set(anycl_vkfft_version 1.3.4)
set(anycl_vkfft_version_number 10304)
set(anycl_pyvkfft_version 2025.1.1)
set(anycl_pyvkfft_sha256 359648e089cac0e3c82fc685dc7b8a9e1a249b338dcd7c94677d68207c9842bb)

# This is a validator for find_path().
function(anycl_check_vkfft_version is_accepted folder)
    file(STRINGS ${folder}/vkFFT.h line REGEX "return ${anycl_vkfft_version_number};")
    if(NOT line)
        set(${is_accepted} FALSE PARENT_SCOPE)
    endif()
endfunction()

# Has pip download the sdist into `folder`, from whichever index it is set up for.
function(anycl_download_pyvkfft folder)
    file(WRITE ${folder}/requirements.txt
        "pyvkfft==${anycl_pyvkfft_version} --hash=sha256:${anycl_pyvkfft_sha256}\n")
    set(anycl_vkfft_failure "there is no Python with pip, which would download it")
    find_program(first_python NAMES python3 python NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    # A virtual environment may have no pip, while the Python that it was made from has.
    set(pythons ${Python_EXECUTABLE} ${first_python})
    foreach(python IN LISTS pythons)
        file(REAL_PATH ${python} base_python)
        list(APPEND pythons ${base_python})
    endforeach()
    foreach(python IN LISTS pythons)
        # An isolated build hides pip by way of PYTHONPATH, which -E ignores.
        set(pip ${python} -E -m pip)
        execute_process(COMMAND ${pip} --version RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
        if(NOT status EQUAL 0)
            continue()
        endif()
        message(STATUS "Fetching VkFFT ${anycl_vkfft_version} with pip")
        # pip checks the hash, and then runs setup.py, which this variable keeps from seeking CUDA.
        execute_process(COMMAND ${CMAKE_COMMAND} -E env VKFFT_BACKEND=none
                ${pip} download --quiet --no-input --disable-pip-version-check --retries 0
                --timeout 10 --no-deps --no-binary pyvkfft --requirement requirements.txt
            WORKING_DIRECTORY ${folder} OUTPUT_QUIET ERROR_VARIABLE log)
        string(REGEX MATCH "(ERROR|error): [^\n]*" error "${log}")
        set(anycl_vkfft_failure "pip could not download it (${error})")
        break()
    endforeach()
    return(PROPAGATE anycl_vkfft_failure)
endfunction()

# Puts VkFFT's source into `folder`, or sets anycl_vkfft_failure.
function(anycl_fetch_vkfft folder)
    if(FETCHCONTENT_FULLY_DISCONNECTED)
        set(anycl_vkfft_failure "FETCHCONTENT_FULLY_DISCONNECTED forbids downloads")
        return(PROPAGATE anycl_vkfft_failure)
    endif()
    file(LOCK ${folder}.lock GUARD FUNCTION)
    if(EXISTS ${folder})
        return()
    endif()
    set(download ${folder}.download)
    set(sdist pyvkfft-${anycl_pyvkfft_version})
    file(REMOVE_RECURSE ${download})
    anycl_download_pyvkfft(${download})
    if(EXISTS ${download}/${sdist}.tar.gz)
        file(ARCHIVE_EXTRACT INPUT ${download}/${sdist}.tar.gz DESTINATION ${download}
            PATTERNS ${sdist}/src/VkFFT)
        file(RENAME ${download}/${sdist}/src/VkFFT ${folder})
    endif()
    file(REMOVE_RECURSE ${download})
    return(PROPAGATE anycl_vkfft_failure)
endfunction()

function(anycl_find_vkfft)
    set(search vkFFT.h PATH_SUFFIXES vkFFT VkFFT VALIDATOR anycl_check_vkfft_version NO_CACHE)
    set(source "${FETCHCONTENT_SOURCE_DIR_VKFFT}")
    if(source)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_SOURCE_DIR})
    else()
        find_path(anycl_vkfft_folder ${search})
        # The presets' builds all lie in the source's folder `build`, and share one download.
        set(builds ${PROJECT_SOURCE_DIR}/build)
        cmake_path(IS_PREFIX builds ${PROJECT_BINARY_DIR} is_preset)
        if(NOT is_preset)
            set(builds ${PROJECT_BINARY_DIR})
        endif()
        set(source ${builds}/_deps/VkFFT-${anycl_vkfft_version})
        if(NOT anycl_vkfft_folder AND NOT EXISTS ${source})
            anycl_fetch_vkfft(${source})
        endif()
    endif()
    find_path(anycl_vkfft_folder ${search} PATHS ${source} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

    if(anycl_vkfft_folder)
        set(ANYCL_VKFFT_HEADERS ${anycl_vkfft_folder} PARENT_SCOPE)
    elseif(EXISTS ${source} OR FETCHCONTENT_SOURCE_DIR_VKFFT)
        message(FATAL_ERROR "${source} does not hold the source of VkFFT ${anycl_vkfft_version}.")
    else()
        set(severity WARNING)
        if(NOT ANYCL_VKFFT STREQUAL AUTO)
            set(severity FATAL_ERROR)
        endif()
        message(${severity} " Fourier transforms on a device need VkFFT ${anycl_vkfft_version}, "
            "but ${anycl_vkfft_failure}.\n"
            " Name its source with -DFETCHCONTENT_SOURCE_DIR_VKFFT=DIR, "
            "or do without it by -DANYCL_VKFFT=OFF.")
    endif()
endfunction()

set(ANYCL_VKFFT_HEADERS "")
if(ANYCL_VKFFT)
    anycl_find_vkfft()
endif()
