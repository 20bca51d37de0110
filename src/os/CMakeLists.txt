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

# The registry, display adapters and app packages.
if(WIN32)
    target_sources(anycl_os PRIVATE
        windows/adapters.cpp windows/adapters_of_kernel.cpp windows/packages.cpp
        windows/registry.cpp windows/windows_setup.cpp)
    target_link_libraries(anycl_os PUBLIC advapi32 cfgmgr32)
else()
    target_sources(anycl_os PRIVATE posix/windows_setup.cpp)
endif()
