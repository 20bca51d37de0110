# python/bindings/array_fft.cpp
