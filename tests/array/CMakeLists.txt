file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
# Starting PoCL takes longer than most of these tests.
anycl_tests(array SOURCES ${sources} USES algorithms SHARDS 11)
