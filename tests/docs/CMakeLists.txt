add_executable(parse_only parse_only.cpp)
target_link_libraries(parse_only PRIVATE anycl_cli)
set_target_properties(parse_only PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})

# The C++ samples are compiled by their test, so that a mistake in a page does not stop the build.
# One of them shows the mock driver.
set(libraries anycl anycl_mock anycl_test_support anycl_api anycl_os anycl_text GTest::gtest)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
set(arguments ${CMAKE_CXX_COMPILER} -std=c++20 -Wl,-rpath,${ANYCL_LIB_DIR}
    "-I$<JOIN:$<TARGET_PROPERTY:anycl_mock,INCLUDE_DIRECTORIES>,\n-I>"
    "-D$<JOIN:$<TARGET_PROPERTY:anycl_mock,COMPILE_DEFINITIONS>,\n-D>" ${libraries})
list(JOIN arguments "\n" arguments)
file(GENERATE OUTPUT compiler.txt CONTENT "${arguments}")

foreach(file IN ITEMS test_references.py test_samples.py)
    add_test(NAME docs/${file}
        COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(docs/${file} PROPERTIES LABELS docs
        ENVIRONMENT ANYCL_TEST_BUILD=${PROJECT_BINARY_DIR})
endforeach()
