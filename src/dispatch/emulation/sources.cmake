target_sources(anycl_dispatch PRIVATE
    ${CMAKE_CURRENT_LIST_DIR}/box.cpp
    ${CMAKE_CURRENT_LIST_DIR}/call.cpp
    ${CMAKE_CURRENT_LIST_DIR}/callbacks.cpp
    ${CMAKE_CURRENT_LIST_DIR}/command.cpp
    ${CMAKE_CURRENT_LIST_DIR}/devices.cpp
    ${CMAKE_CURRENT_LIST_DIR}/emulation.cpp
    ${CMAKE_CURRENT_LIST_DIR}/events.cpp
    ${CMAKE_CURRENT_LIST_DIR}/extensions.cpp
    ${CMAKE_CURRENT_LIST_DIR}/fill.cpp
    ${CMAKE_CURRENT_LIST_DIR}/images.cpp
    ${CMAKE_CURRENT_LIST_DIR}/kernels.cpp
    ${CMAKE_CURRENT_LIST_DIR}/old_arguments.cpp
    ${CMAKE_CURRENT_LIST_DIR}/ordering.cpp
    ${CMAKE_CURRENT_LIST_DIR}/pixel.cpp
    ${CMAKE_CURRENT_LIST_DIR}/properties.cpp
    ${CMAKE_CURRENT_LIST_DIR}/rect.cpp
    ${CMAKE_CURRENT_LIST_DIR}/table.cpp)
