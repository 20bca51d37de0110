anycl_module(explain
    SOURCES
        build_log.cpp
        clinfo.cpp
        codes.cpp
        explain.cpp
        normalized_text.cpp
        pattern.cpp
        search.cpp
        table.cpp
    USES api compiler_log)
anycl_embed(anycl_explain
    ${CMAKE_CURRENT_SOURCE_DIR}/symptoms.txt ${CMAKE_CURRENT_SOURCE_DIR}/words.txt)
