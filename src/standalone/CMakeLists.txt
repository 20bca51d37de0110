add_executable(anycl_standalone EXCLUDE_FROM_ALL main.cpp embedded_files.cpp)
target_link_libraries(anycl_standalone PRIVATE anycl_cli anycl_probing anycl_static_runtime)
target_include_directories(anycl_standalone PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(anycl_standalone PRIVATE $<$<CONFIG:Release>:-s>)
set_target_properties(anycl_standalone PROPERTIES
    OUTPUT_NAME anycl RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standalone UNITY_BUILD OFF)

foreach(part IN ITEMS anycl_loader anycl_probe anycl_loader_alias anycl_layer_library)
    if(NOT TARGET ${part})
        continue()
    endif()
    set(stripped ${CMAKE_CURRENT_BINARY_DIR}/${part}.stripped)
    add_custom_command(OUTPUT ${stripped}
        COMMAND ${CMAKE_STRIP} -o ${stripped} $<TARGET_FILE:${part}> DEPENDS ${part} VERBATIM)
    set_property(SOURCE embedded_files.cpp APPEND PROPERTY OBJECT_DEPENDS ${stripped})
    string(APPEND rows "ANYCL_FILE(${part}, \"$<TARGET_FILE_NAME:${part}>\", \"${stripped}\")\n")
endforeach()
file(GENERATE OUTPUT embedded_files.inc CONTENT "${rows}")
