anycl_module(algorithms
    SOURCES
        custom/build_environment.cpp custom/custom.cpp custom/custom_call.cpp custom/grid_kernel.cpp
        custom/parameters.cpp custom/scan_kernel.cpp custom/user_code.cpp
        fusion/fuse.cpp fusion/trace.cpp
        group/group.cpp
        indexing/flat_indices.cpp indexing/indexing.cpp indexing/pad.cpp indexing/repeat.cpp
        indexing/take.cpp
        linalg/linear_algebra.cpp linalg/norm.cpp linalg/pipeline_program.cpp
        linalg/pipelined_product.cpp linalg/product_launch.cpp linalg/product_trial.cpp
        linalg/products.cpp linalg/tiled_product.cpp
        math/math_functions.cpp
        random/random.cpp
        reduce/deferred_reduction.cpp
        reduce/moments.cpp reduce/reduce.cpp reduce/reduce_plan.cpp reduce/reduction_spec.cpp
        reduce/reductions.cpp reduce/typed_reduction.cpp reduce/where_option.cpp
        scan/accumulate.cpp scan/cumulative.cpp scan/scan.cpp scan/selection.cpp
        sort/bin_sums.cpp sort/histogram.cpp sort/order.cpp sort/order_statistics.cpp
        sort/programs.cpp sort/searching.cpp sort/sort_functions.cpp sort/sort_rows.cpp
        sort/unique_slices.cpp
    USES array)
anycl_embed(anycl_algorithms
    group/group.cl group/group_trial.cl
    linalg/pipeline.cl linalg/pipeline_fma.cl linalg/pipeline_mma.cl linalg/pipeline_ptx.cl
    linalg/pipeline_slabs.cl linalg/pipeline_store.cl
    linalg/tiled_product.cl linalg/tiled_product_cpu.cl linalg/tiled_product_gpu.cl
    random/random.cl random/random_ciphers.cl random/random_distributions.cl
    reduce/reduce.cl reduce/reduce_cpu.cl reduce/reduce_gpu.cl
    scan/scan.cl scan/scan_columns.cl scan/scan_cpu.cl scan/scan_gpu.cl scan/scan_look_back.cl
    scan/scan_tiles.cl
    sort/bin_sums.cl sort/keys.cl sort/network.cl sort/order.cl sort/radix_cpu.cl sort/radix_gpu.cl
    sort/rows_cpu.cl sort/sweep.cl sort/tile.cl)
