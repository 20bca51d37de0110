add_library(direct_driver MODULE programs.cpp queries.cpp stand_in.cpp)
target_include_directories(direct_driver PRIVATE ..)
target_link_libraries(direct_driver PRIVATE anycl_api ${CMAKE_DL_LIBS})

anycl_tests(direct SOURCES direct_test.cpp USES mock loader NEEDS direct_driver list_devices)
target_compile_definitions(direct_tests PRIVATE ANYCL_DIRECT_DRIVER="$<TARGET_FILE:direct_driver>")
