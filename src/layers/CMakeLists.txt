# The Python package links the trace layer itself. Other programs load both layers from one library.
file(GLOB common CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp trace/*.cpp)
file(GLOB reports CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} report/*.cpp)
file(GLOB_RECURSE sanitizer CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sanitize/*.cpp)

# The command needs only these, and Windows' linkers keep or drop whole objects.
set(protocol channel.cpp messages.cpp signature.cpp)
list(REMOVE_ITEM common ${protocol} library.cpp)
anycl_module(layer_protocol SOURCES ${protocol} USES api os)
anycl_module(layers SOURCES ${common} USES layer_protocol)
anycl_module(layer_reports SOURCES ${reports} USES layer_protocol
    LIBRARIES fmt::fmt-header-only nlohmann_json::nlohmann_json)
anycl_module(sanitizer SOURCES ${sanitizer} USES layers)
anycl_embed(anycl_sanitizer ${CMAKE_CURRENT_SOURCE_DIR}/sanitize/guard_zones.cl)
set_target_properties(anycl_sanitizer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_library(anycl_layer_library SHARED library.cpp)
target_link_libraries(anycl_layer_library PRIVATE anycl_sanitizer anycl_static_runtime)
set_target_properties(anycl_layer_library PROPERTIES OUTPUT_NAME anycl-layers
    LIBRARY_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR} RUNTIME_OUTPUT_DIRECTORY ${ANYCL_PRIVATE_DIR})
if(WIN32)
    file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n    clGetLayerInfo\n    clInitLayer\n")
    target_sources(anycl_layer_library PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    set_target_properties(anycl_layer_library PROPERTIES PREFIX "")
elseif(APPLE)
    anycl_export_only(anycl_layer_library clGetLayerInfo clInitLayer)
else()
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: clGetLayerInfo; clInitLayer; local: *; };\n")
    target_link_options(anycl_layer_library PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map,-z,nodelete)
endif()
