# A header in this folder is implemented here as far as it is portable, and for the rest in
# windows/, or in posix/ with linux/ or macos/. posix/ holds what any POSIX system can compile.
anycl_module(os
    SOURCES
        command_line.cpp environment.cpp files.cpp library.cpp library_search.cpp limits.cpp
        linker_trace.cpp paths.cpp
    USES text
    LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(anycl_os PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

function(anycl_os_sources folder)
    list(TRANSFORM ARGN PREPEND ${folder}/)
    target_sources(anycl_os PRIVATE ${ARGN})
endfunction()

# os_helper is a target of its own, because on Linux it replaces getenv() and open() in the program
# that links it.
if(UNIX)
    anycl_os_sources(posix
        accounts.cpp attended_process.cpp core_dumps.cpp exec_limits.cpp files.cpp library.cpp
        limits.cpp notice.cpp numeric_locale.cpp process.cpp scratch_folder.cpp self.cpp
        shared_file.cpp windows_setup.cpp)
    anycl_module(os_helper SOURCES posix/helper.cpp USES os)
endif()

if(LINUX)
    anycl_os_sources(linux
        files.cpp hidden_process.cpp impersonation.cpp library.cpp library_file.cpp
        library_search.cpp limits.cpp memory_limit.cpp notice.cpp own_functions.cpp process.cpp
        process_rights.cpp self.cpp supervisor.cpp)
    # These stay outside the unity batch, so that the loader does not link them.
    set_source_files_properties(linux/impersonation.cpp linux/process_rights.cpp
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(anycl_os_helper PRIVATE linux/failed_files.cpp linux/read_variables.cpp)
    target_link_options(anycl_os_helper INTERFACE
        LINKER:--export-dynamic-symbol=getenv,--export-dynamic-symbol=secure_getenv)

    # A compiler that is not Debian's does not know Debian's folders, but its programs may run there.
    set(multiarch ${CMAKE_LIBRARY_ARCHITECTURE})
    if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
        set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
    endif()
    target_compile_definitions(anycl_os PRIVATE ANYCL_MULTIARCH="${multiarch}")
endif()

if(APPLE)
    anycl_os_sources(macos
        files.cpp hidden_process.cpp impersonation.cpp library.cpp limits.cpp macos_setup.cpp
        notice.cpp process.cpp replace_process.cpp self.cpp supervisor.cpp)
    target_sources(anycl_os PRIVATE mach_o.cpp)
    target_sources(anycl_os_helper PRIVATE macos/helper.cpp)
else()
    target_sources(anycl_os PRIVATE no_macos_setup.cpp)
endif()

if(WIN32)
    anycl_os_sources(windows
        accounts.cpp adapters.cpp adapters_of_kernel.cpp console.cpp core_dumps.cpp exceptions.cpp
        files.cpp impersonation.cpp library.cpp library_file.cpp library_search.cpp limits.cpp
        memory_limit.cpp notice.cpp numeric_locale.cpp other_process.cpp packages.cpp preload.cpp
        process.cpp registry.cpp replace_process.cpp scratch_folder.cpp self.cpp shared_file.cpp
        spawn.cpp users.cpp win32.cpp windows_setup.cpp)
    target_link_libraries(anycl_os PUBLIC advapi32 cfgmgr32)
    anycl_module(os_helper SOURCES windows/helper.cpp USES os)
endif()
