# python/bindings/array_random.cpp
