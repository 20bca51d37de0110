# python/bindings/array_contractions.cpp
