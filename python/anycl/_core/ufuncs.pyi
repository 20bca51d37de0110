# python/bindings/array_ufuncs.cpp
