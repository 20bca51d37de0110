# python/bindings/array_statistics.cpp
