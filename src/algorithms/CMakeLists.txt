anycl_module(algorithms
    SOURCES
        custom.cpp fuse.cpp indexing.cpp parameters.cpp term.cpp user_code.cpp
        group.cpp
        linear_algebra.cpp tiled_product.cpp
        random.cpp
        reduce.cpp reductions.cpp
        scan.cpp scan_kernel.cpp scans.cpp
    USES array)
anycl_embed(anycl_algorithms
    group.cl group_trial.cl
    scan.cl scan_columns.cl scan_cpu.cl scan_gpu.cl scan_look_back.cl scan_tiles.cl
    random.cl random_ciphers.cl random_laws.cl
    tiled_product.cl tiled_product_cpu.cl tiled_product_gpu.cl
    reduce.cl reduce_cpu.cl reduce_gpu.cl)
