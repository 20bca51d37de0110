anycl_tests(layers SOURCES channel_test.cpp ordering_test.cpp source_test.cpp USES sanitizer SHARDS 1)

# A program as users have them, with planted faults. tests/python runs it under both tools.
include(subject/Sources.cmake)
add_executable(layers_subject ${layers_subject_sources})
target_link_libraries(layers_subject PRIVATE anycl_loader OpenCL::Headers Threads::Threads)
# Findings must name its lines in every kind of build.
target_compile_options(layers_subject PRIVATE -g -O0)
set_target_properties(layers_subject PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ANYCL_BIN_DIR})

add_library(vendor_layer MODULE vendor_layer.cpp)
target_link_libraries(vendor_layer PRIVATE anycl_api)
add_dependencies(layers_subject vendor_layer)
