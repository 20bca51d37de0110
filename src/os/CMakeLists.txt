anycl_module(os
    SOURCES
        environment.cpp
        paths.cpp
        posix/accounts.cpp
        posix/files.cpp
        posix/library.cpp
        posix/library_file.cpp
        posix/library_search.cpp
        posix/linker_trace.cpp
        posix/minder.cpp
        posix/process.cpp
        posix/scratch_folder.cpp
        posix/self.cpp
    USES text
    LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(anycl_os PRIVATE ANYCL_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")

# Apart, because it replaces getenv() in the program that links it.
anycl_module(os_helper SOURCES posix/helper.cpp USES os)
target_link_options(anycl_os_helper INTERFACE
    LINKER:--export-dynamic-symbol=getenv,--export-dynamic-symbol=secure_getenv)
