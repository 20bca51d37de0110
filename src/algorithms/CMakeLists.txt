file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
anycl_module(algorithms SOURCES ${sources} USES array)

# Windows' linkers keep or drop whole objects. The command's self-test never reaches these folders,
# so they get unity batches of their own, and add nothing to its size.
set(not_in_command "^(calculus|fft|signal|ufunc)/")
set_target_properties(anycl_algorithms PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(part IN ITEMS EXCLUDE INCLUDE)
    set(members ${sources})
    list(FILTER members ${part} REGEX ${not_in_command})
    set(count 0)
    foreach(source IN LISTS members)
        math(EXPR batch "${count} / ${CMAKE_UNITY_BUILD_BATCH_SIZE}")
        math(EXPR count "${count} + 1")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${part}_${batch})
    endforeach()
endforeach()

# A kernel is included by its file's name alone, so that name must be unique among these folders.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
anycl_embed(anycl_algorithms ${kernels})

# VkFFT's 39,000 lines only write kernels, so optimising or sanitizing them would gain nothing.
set_source_files_properties(fft/vkfft.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ANYCL_VKFFT_HEADERS)
    target_include_directories(anycl_algorithms SYSTEM PRIVATE ${ANYCL_VKFFT_HEADERS})
    if(APPLE)
        # VkFFT asks for the framework's header there, which would clash with Khronos'.
        file(CONFIGURE OUTPUT embedded/OpenCL/opencl.h CONTENT "#include <CL/cl.h>\n")
    endif()
    set_source_files_properties(fft/vkfft.cpp PROPERTIES COMPILE_DEFINITIONS ANYCL_HAS_VKFFT
        COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O0;-g0;-w;-fno-sanitize=all>")
endif()
