file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
anycl_module(algorithms SOURCES ${sources} USES array)

# A kernel is included by its file's name alone, so that name must be unique among these folders.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
anycl_embed(anycl_algorithms ${kernels})
