anycl_module(runtime
    SOURCES
        allocation.cpp query_result.cpp argument_types.cpp buffer.cpp buffer_commands.cpp
        build_failure.cpp build_key.cpp call.cpp context.cpp device.cpp error.cpp event.cpp
        extent.cpp handle.cpp image.cpp image_commands.cpp includes.cpp info.cpp kernel.cpp
        kernel_metadata.cpp launch_failure.cpp mapping.cpp no_device.cpp numbers.cpp parents.cpp
        pool.cpp program.cpp program_cache.cpp program_origin.cpp program_store.cpp queue.cpp
        background.cpp sha256.cpp svm.cpp unfinished_work.cpp
    USES api compiler_log dispatch text
    LIBRARIES Threads::Threads)
