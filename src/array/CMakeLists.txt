anycl_module(array
    SOURCES
        array.cpp axes.cpp creation.cpp creation_like.cpp layout.cpp manipulation.cpp matrices.cpp
        scalar.cpp shapes.cpp slicing.cpp types.cpp views.cpp
        codegen/elementwise.cpp codegen/expr_emitter.cpp codegen/kernel_spec.cpp
        codegen/math/linked_math.cpp codegen/math/simd_math.cpp
        codegen/private_names.cpp codegen/spec_cache.cpp
        codegen/strided_indexer.cpp codegen/tiling.cpp codegen/tokens.cpp
        deferred/fused_graph.cpp deferred/fusion_plan.cpp deferred/fusion_scope.cpp
        deferred/index_map.cpp deferred/launching.cpp deferred/limits.cpp deferred/margins.cpp
        deferred/pending_op.cpp deferred/recording.cpp deferred/scheduler.cpp deferred/siblings.cpp
        deferred/variants.cpp deferred/view.cpp
        device/compiler_wait.cpp device/program_build.cpp device/programs.cpp device/state.cpp
        device/submit.cpp device/traits.cpp device/tuning.cpp
        expression/copying.cpp expression/evaluation.cpp expression/graph.cpp
        expression/kernel_name.cpp expression/lowering.cpp expression/operations.cpp
        interpreter/bytecode.cpp interpreter/instruction_set.cpp interpreter/interpreter.cpp
        memory/failure_tracker.cpp memory/hazard_tracker.cpp memory/mapped_array.cpp
        memory/pool.cpp memory/staging.cpp memory/storage.cpp memory/transfers.cpp
        printing/number_format.cpp printing/printing.cpp
    USES runtime)
anycl_embed(anycl_array
    interpreter/interpreter.cl
    codegen/access.cl codegen/elementwise.cl codegen/elementwise_body.cl codegen/elementwise_tiles.cl
    codegen/prelude.cl
    codegen/math/complex.cl codegen/math/half.cl codegen/math/integer.cl codegen/math/real.cl
    codegen/math/simd_basics.cl codegen/math/simd_constants.cl codegen/math/simd_exponential.cl
    codegen/math/simd_inverse_trigonometric.cl codegen/math/simd_target.cl
    codegen/math/simd_trigonometric.cl
    codegen/math/half_steps.cl codegen/math/special_bessel.cl codegen/math/special_bessel_orders.cl
    codegen/math/special_constants.cl codegen/math/special_elementary.cl
    codegen/math/special_error.cl codegen/math/special_gamma.cl codegen/math/special_incomplete.cl
    codegen/math/special_zeta.cl)
