add_library(anycl_shim MODULE shim.cpp)
target_link_libraries(anycl_shim PRIVATE anycl_api ${CMAKE_DL_LIBS})

add_executable(new_program new_program.cpp ../support/driver_leaks.cpp)
target_link_libraries(new_program PRIVATE anycl_api anycl_loader)

anycl_tests(emulation
    SOURCES
        creation_test.cpp
        events_test.cpp
        extensions_test.cpp
        fill_test.cpp
        kernels_test.cpp
        rect_test.cpp
        rig.cpp
        support_test.cpp
        tables_test.cpp
    USES dispatch
    NEEDS anycl_shim new_program)
set_property(SOURCE rig.cpp tables_test.cpp PROPERTY COMPILE_DEFINITIONS
    ANYCL_SHIM="$<TARGET_FILE:anycl_shim>"
    ANYCL_NEW_PROGRAM="$<TARGET_FILE:new_program>")
