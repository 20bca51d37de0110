# python/bindings/array_arranging.cpp
