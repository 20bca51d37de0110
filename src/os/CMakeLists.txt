if(WIN32)
    set(system windows)
    set(system_sources
        console.cpp exceptions.cpp preload.cpp spawn.cpp takeover.cpp users.cpp win32.cpp)
else()
    set(system posix)
    set(system_sources exec_limits.cpp hidden_process.cpp minder.cpp)
endif()
list(APPEND system_sources
    accounts.cpp core_dumps.cpp files.cpp library.cpp library_file.cpp library_search.cpp
    memory_limit.cpp notice.cpp process.cpp scratch_folder.cpp self.cpp)
list(TRANSFORM system_sources PREPEND ${system}/)

anycl_module(os
    SOURCES
        ${system_sources}
        command_line.cpp
        environment.cpp
        files.cpp
        library.cpp
        library_search.cpp
        limits.cpp
        linker_trace.cpp
        paths.cpp
        ${system}/impersonation.cpp
        ${system}/limits.cpp
    USES text
    LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(anycl_os PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# A compiler that is not Debian's does not know Debian's folders, but its programs may run there.
set(multiarch ${CMAKE_LIBRARY_ARCHITECTURE})
if(LINUX AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
    set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endif()
target_compile_definitions(anycl_os PRIVATE ANYCL_MULTIARCH="${multiarch}")

# Apart, because on Linux it replaces getenv() and open() in the program that links it.
anycl_module(os_helper SOURCES ${system}/helper.cpp USES os)
if(NOT WIN32)
    target_sources(anycl_os_helper PRIVATE posix/failed_files.cpp)
    target_link_options(anycl_os_helper INTERFACE
        LINKER:--export-dynamic-symbol=getenv,--export-dynamic-symbol=secure_getenv)
endif()

# The registry, display adapters, app packages and other processes.
if(WIN32)
    target_sources(anycl_os PRIVATE
        windows/adapters.cpp windows/adapters_of_kernel.cpp windows/other_process.cpp
        windows/packages.cpp windows/registry.cpp windows/windows_setup.cpp)
    target_link_libraries(anycl_os PUBLIC advapi32 cfgmgr32)
else()
    target_sources(anycl_os PRIVATE posix/windows_setup.cpp)
    # Outside the batch, so that the loader does not link them.
    target_sources(anycl_os PRIVATE posix/process_rights.cpp)
    set_source_files_properties(posix/impersonation.cpp posix/process_rights.cpp
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
