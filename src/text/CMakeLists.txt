anycl_module(text SOURCES encoding.cpp quoting.cpp strings.cpp)
