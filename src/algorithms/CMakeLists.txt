file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
anycl_module(algorithms SOURCES ${sources} USES array)

# A kernel is included by its file's name alone, so that name must be unique among these folders.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
anycl_embed(anycl_algorithms ${kernels})

# VkFFT's 39,000 lines only write kernels, so optimising or sanitizing them would gain nothing.
set_source_files_properties(fft/vkfft.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ANYCL_VKFFT_HEADERS)
    target_include_directories(anycl_algorithms SYSTEM PRIVATE ${ANYCL_VKFFT_HEADERS})
    set_source_files_properties(fft/vkfft.cpp PROPERTIES COMPILE_DEFINITIONS ANYCL_HAS_VKFFT
        COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O0;-g0;-w;-fno-sanitize=all>")
endif()
