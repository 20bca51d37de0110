if(APPLE)
    # The short set needs only a device, and none of Linux's mock drivers.
    file(GLOB files CONFIGURE_DEPENDS test_*.py)
    foreach(file IN LISTS files)
        file(STRINGS ${file} marks REGEX "mark\\.short")
        if(marks)
            list(APPEND short ${file})
        endif()
    endforeach()
    add_test(NAME python/short
        COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider -m short ${short})
    set_tests_properties(python/short PROPERTIES LABELS python TIMEOUT 3600
        ENVIRONMENT PYTHONPATH=${ANYCL_PYTHON_PATH})
    return()
endif()

# One test for each file, so that ctest can run them side by side.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
    add_test(NAME python/${file}
        COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(python/${file} PROPERTIES LABELS python
        ENVIRONMENT PYTHONPATH=${ANYCL_PYTHON_PATH})
endforeach()
