anycl_module(algorithms
    SOURCES
        reduce.cpp reductions.cpp
    USES array)
anycl_embed(anycl_algorithms
    reduce.cl reduce_cpu.cl reduce_gpu.cl)
