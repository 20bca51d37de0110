# One test for each file, so that ctest can run them side by side.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
    add_test(NAME python/${file}
        COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(python/${file} PROPERTIES LABELS python
        ENVIRONMENT PYTHONPATH=${ANYCL_PYTHON_PATH})
endforeach()
