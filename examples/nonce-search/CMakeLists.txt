add_executable(nonce-search header.cpp main.cpp options.cpp searcher.cpp sha256.cpp)
anycl_embed(nonce-search search.cl)
target_link_libraries(nonce-search PRIVATE anycl::anycl)
set_target_properties(nonce-search PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})
