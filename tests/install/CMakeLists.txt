# Other programs could not link a sanitized library. `make test-packages` runs test_from_source.py.
if(NOT ANYCL_BUILD_PYTHON OR ANYCL_SANITIZE)
    return()
endif()
set_target_properties(anycl_standalone PROPERTIES EXCLUDE_FROM_ALL OFF)
foreach(file IN ITEMS test_dependencies.py test_sdist.py test_shells.py test_standalone.py
                      test_subproject.py test_trees.py)
    add_test(NAME install/${file}
        COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(install/${file} PROPERTIES LABELS install
        ENVIRONMENT ANYCL_TEST_BUILD=${PROJECT_BINARY_DIR})
endforeach()
