# Each program shows a bug for which tests are skipped on some driver. It uses the system's loader,
# and nothing of anycl's.
foreach(bug crashes_on_threads flush_blocks inexact_sinpi misreports_sub_groups)
    add_executable(${bug} ${bug}.c)
    target_link_libraries(${bug} PRIVATE OpenCL::Headers Threads::Threads ${ANYCL_SYSTEM_LOADER})
endforeach()
