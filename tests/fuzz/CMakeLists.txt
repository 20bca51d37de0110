# anycl_fuzzer(NAME USES module...) builds NAME_fuzzer.cpp, which defines what fuzzer.hpp declares.
# With ANYCL_FUZZ it becomes the libFuzzer program fuzz_NAME; otherwise a seeded mutation test.
function(anycl_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "USES")
    if(NOT ANYCL_FUZZ)
        anycl_tests(fuzz_${name} SOURCES ${name}_fuzzer.cpp USES ${fuzzer_USES}
            LIBRARIES anycl_mutation_test)
        return()
    endif()
    list(TRANSFORM fuzzer_USES PREPEND anycl_)
    add_executable(fuzz_${name} ${name}_fuzzer.cpp libfuzzer_main.cpp)
    target_link_libraries(fuzz_${name} PRIVATE anycl_test_support ${fuzzer_USES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
    add_dependencies(fuzzers fuzz_${name})
endfunction()

if(ANYCL_FUZZ)
    add_custom_target(fuzzers)
else()
    add_library(anycl_mutation_test OBJECT mutation_test.cpp)
    target_link_libraries(anycl_mutation_test PUBLIC anycl_test_support)
endif()

anycl_fuzzer(elf USES binary binary_fixtures)
anycl_fuzzer(pe USES binary binary_fixtures)
anycl_fuzzer(library_cache USES os binary_fixtures)
anycl_fuzzer(manifest USES discovery)
anycl_fuzzer(facts USES doctor)
