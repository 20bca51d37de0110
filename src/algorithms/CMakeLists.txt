anycl_module(algorithms
    SOURCES
        custom.cpp custom_call.cpp grid_kernel.cpp parameters.cpp surroundings.cpp user_code.cpp
        fuse.cpp indexing.cpp term.cpp
        group.cpp
        linear_algebra.cpp tiled_product.cpp
        random.cpp
        reduce.cpp reductions.cpp
        scan.cpp scan_kernel.cpp scans.cpp
        sort/histogram.cpp sort/order.cpp sort/programs.cpp sort/sort.cpp sort/sorting.cpp
        sort/tally.cpp
    USES array)
anycl_embed(anycl_algorithms
    group.cl group_trial.cl
    scan.cl scan_columns.cl scan_cpu.cl scan_gpu.cl scan_look_back.cl scan_tiles.cl
    random.cl random_ciphers.cl random_laws.cl
    tiled_product.cl tiled_product_cpu.cl tiled_product_gpu.cl
    sort/keys.cl sort/network.cl sort/order.cl sort/radix_cpu.cl sort/radix_gpu.cl sort/rows_cpu.cl
    sort/sweep.cl sort/tally.cl sort/tile.cl
    reduce.cl reduce_cpu.cl reduce_gpu.cl reduce_pick.cl)
