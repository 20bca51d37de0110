anycl_module(runtime
    SOURCES
        answer.cpp buffer.cpp buffer_commands.cpp build_failure.cpp call.cpp context.cpp device.cpp
        error.cpp event.cpp extent.cpp handle.cpp image.cpp image_commands.cpp info.cpp kernel.cpp
        launch_failure.cpp mapping.cpp no_device.cpp program.cpp queue.cpp svm.cpp
        build_key.cpp includes.cpp program_cache.cpp program_origin.cpp program_store.cpp sha256.cpp
    USES api compiler_log dispatch text
    LIBRARIES Threads::Threads)
