add_library(direct_driver MODULE programs.cpp queries.cpp stand_in.cpp)
target_include_directories(direct_driver PRIVATE ..)
target_link_libraries(direct_driver PRIVATE anycl_api ${CMAKE_DL_LIBS})
