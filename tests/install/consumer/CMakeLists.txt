# A user's project. It takes anycl from the source folder ANYCL_SOURCE, or else finds it installed.
cmake_minimum_required(VERSION 3.20)
project(consumer VERSION 7 LANGUAGES CXX)
enable_testing()

if(ANYCL_SOURCE)
    add_subdirectory(${ANYCL_SOURCE} anycl)
else()
    find_package(anycl 0.1 REQUIRED)
endif()

add_executable(copy copy.cpp)
target_link_libraries(copy PRIVATE anycl::anycl)
install(FILES copy.cpp DESTINATION share)
