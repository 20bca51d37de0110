anycl_module(text SOURCES encoding.cpp quoting.cpp reports.cpp strings.cpp)
