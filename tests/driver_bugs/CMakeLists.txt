# Each program shows a bug for which tests are skipped on some driver. It uses the system's loader,
# and nothing of anycl's.
add_executable(flush_blocks flush_blocks.c)
target_link_libraries(flush_blocks PRIVATE OpenCL::Headers ${ANYCL_SYSTEM_LOADER})
