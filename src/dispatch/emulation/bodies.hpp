// The emulations, by file. Each takes the route, then the parameters of its OpenCL function.
#pragma once

#include "dispatch/emulation/call.hpp"

namespace anycl::dispatch::emulation {

#define ANYCL_BODY(name) Body<decltype(api::Table::name)>

// callbacks.cpp
ANYCL_BODY(clSetEventCallback) set_event_callback;

// devices.cpp
ANYCL_BODY(clCreateSubDevices) create_sub_devices;
ANYCL_BODY(clCreateSubDevicesEXT) create_sub_devices_ext;
ANYCL_BODY(clRetainDevice) retain_device, release_device, retain_device_ext, release_device_ext;

// extensions.cpp
ANYCL_BODY(clGetExtensionFunctionAddressForPlatform) get_extension_function;
ANYCL_BODY(clCreateProgramWithIL) create_program_with_il;
ANYCL_BODY(clGetKernelSubGroupInfo) get_sub_group_info, get_sub_group_info_khr;
ANYCL_BODY(clGetKernelSuggestedLocalWorkSize) get_suggested_local_size;
ANYCL_BODY(clCreateProgramWithBuiltInKernels) create_program_with_built_in_kernels;
ANYCL_BODY(clUnloadPlatformCompiler) unload_platform_compiler;

// fill.cpp
ANYCL_BODY(clEnqueueFillBuffer) fill_buffer;
ANYCL_BODY(clEnqueueFillImage) fill_image;

// images.cpp
ANYCL_BODY(clCreateImage) create_image;
ANYCL_BODY(clCreateImage2D) create_image_2d;
ANYCL_BODY(clCreateImage3D) create_image_3d;
ANYCL_BODY(clCreateFromGLTexture)
create_from_gl_texture, create_from_gl_texture_2d, create_from_gl_texture_3d;

// kernels.cpp
ANYCL_BODY(clCloneKernel) clone_kernel;
/// Makes the route record each kernel's arguments, which clone_kernel replays.
void intercept_kernels(Route& route);

// old_arguments.cpp
ANYCL_BODY(clCreateBuffer) old_create_buffer;
ANYCL_BODY(clCreateSubBuffer) old_create_sub_buffer;
ANYCL_BODY(clCreateImage2D) old_create_image_2d;
ANYCL_BODY(clCreateImage3D) old_create_image_3d;
ANYCL_BODY(clGetSupportedImageFormats) old_get_image_formats;
ANYCL_BODY(clEnqueueMapBuffer) old_map_buffer;
ANYCL_BODY(clEnqueueMapImage) old_map_image;
ANYCL_BODY(clEnqueueNDRangeKernel) old_enqueue_kernel;

// ordering.cpp
ANYCL_BODY(clEnqueueMarkerWithWaitList) enqueue_marker_with_wait_list;
ANYCL_BODY(clEnqueueBarrierWithWaitList) enqueue_barrier_with_wait_list;
ANYCL_BODY(clEnqueueMigrateMemObjects) migrate;
ANYCL_BODY(clEnqueueSVMMigrateMem) migrate_svm;
ANYCL_BODY(clEnqueueMarker) enqueue_marker;
ANYCL_BODY(clEnqueueBarrier) enqueue_barrier;
ANYCL_BODY(clEnqueueWaitForEvents) enqueue_wait_for_events;
ANYCL_BODY(clEnqueueTask) enqueue_task;

// properties.cpp
ANYCL_BODY(clCreateCommandQueueWithProperties) create_queue_with_properties;
ANYCL_BODY(clCreateCommandQueue) create_queue;
ANYCL_BODY(clCreateSamplerWithProperties) create_sampler_with_properties;
ANYCL_BODY(clCreateSampler) create_sampler;
ANYCL_BODY(clCreateBufferWithProperties) create_buffer_with_properties;
ANYCL_BODY(clCreateBuffer) create_buffer;
ANYCL_BODY(clCreateImageWithProperties) create_image_with_properties;
ANYCL_BODY(clCreateImage) create_image_without_properties;

// rect.cpp
ANYCL_BODY(clEnqueueReadBufferRect) read_buffer_rect;
ANYCL_BODY(clEnqueueWriteBufferRect) write_buffer_rect;
ANYCL_BODY(clEnqueueCopyBufferRect) copy_buffer_rect;

#undef ANYCL_BODY

}  // namespace anycl::dispatch::emulation
