# python/bindings/array_signal.cpp
