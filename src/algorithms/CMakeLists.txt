anycl_module(algorithms
    SOURCES
        group.cpp
        reduce.cpp reductions.cpp
    USES array)
anycl_embed(anycl_algorithms
    group.cl group_trial.cl
    reduce.cl reduce_cpu.cl reduce_gpu.cl)
