add_library(anycl_binary_fixtures STATIC fixtures.cpp macho_fixtures.cpp)
target_link_libraries(anycl_binary_fixtures PUBLIC anycl_test_support)

anycl_tests(binary
    SOURCES elf_search_test.cpp elf_symbols_test.cpp elf_system_test.cpp macho_reader_test.cpp
            macho_search_test.cpp macho_symbols_test.cpp pe_linking_test.cpp
            pe_python_test.cpp pe_search_test.cpp readers_test.cpp
    USES binary binary_fixtures)
