# python/bindings/array_linalg.cpp
