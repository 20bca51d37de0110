foreach(name IN ITEMS arrays copy)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE anycl::anycl)
    set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
endforeach()

add_subdirectory(nonce-search)
