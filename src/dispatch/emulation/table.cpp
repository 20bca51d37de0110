#include "dispatch/emulation/table.hpp"

#include "dispatch/emulation/bodies.hpp"
#include "dispatch/emulation/events.hpp"

namespace anycl::dispatch::emulation {
namespace {

#define ANYCL_AS(name, body) ANYCL_SLOT(name), [](api::Table& calls) { calls.name = entry<body>; }

constexpr Tracker events{"clGetEventInfo clRetainEvent clReleaseEvent", intercept_events};
constexpr Tracker kernels{"clCreateKernel clSetKernelArg clRetainKernel clReleaseKernel",
                          intercept_kernels};

constexpr Method method_rows[] = {
    {ANYCL_SLOT(clGetPlatformIDs), nullptr, "", "Answered by the loader"},
    {ANYCL_SLOT(clGetExtensionFunctionAddress), nullptr, "", "Answered by the loader"},
    {ANYCL_SLOT(clUnloadCompiler), nullptr, "", "A hint; succeeds"},

    // Old calls that a new driver has dropped.
    {ANYCL_AS(clCreateBuffer, create_buffer), "clCreateBufferWithProperties",
     "The newer call, without properties"},
    {ANYCL_AS(clCreateImage, create_image_without_properties), "clCreateImageWithProperties",
     "The newer call, without properties"},
    {ANYCL_AS(clCreateImage2D, create_image_2d), "clCreateImage", "clCreateImage"},
    {ANYCL_AS(clCreateImage3D, create_image_3d), "clCreateImage", "clCreateImage"},
    {ANYCL_AS(clCreateFromGLTexture2D, create_from_gl_texture_2d), "clCreateFromGLTexture",
     "clCreateFromGLTexture"},
    {ANYCL_AS(clCreateFromGLTexture3D, create_from_gl_texture_3d), "clCreateFromGLTexture",
     "clCreateFromGLTexture"},
    {ANYCL_AS(clCreateCommandQueue, create_queue), "clCreateCommandQueueWithProperties",
     "The newer call, with the flags as a property"},
    {ANYCL_AS(clCreateSampler, create_sampler), "clCreateSamplerWithProperties",
     "The newer call, with the modes as properties"},
    {ANYCL_AS(clEnqueueTask, enqueue_task), "clEnqueueNDRangeKernel", "A launch of one work-item",
     &events},
    {ANYCL_AS(clEnqueueMarker, enqueue_marker), "clEnqueueMarkerWithWaitList",
     "The newer call, with an empty list"},
    {ANYCL_AS(clEnqueueBarrier, enqueue_barrier), "clEnqueueBarrierWithWaitList",
     "The newer call, with an empty list"},
    {ANYCL_AS(clCreateSubDevicesEXT, create_sub_devices_ext), "clCreateSubDevices",
     "clCreateSubDevices; no partition by names"},
    {ANYCL_AS(clRetainDeviceEXT, retain_device_ext), "clRetainDevice", "clRetainDevice"},
    {ANYCL_AS(clReleaseDeviceEXT, release_device_ext), "clReleaseDevice", "clReleaseDevice"},
    {ANYCL_AS(clGetKernelSubGroupInfoKHR, get_sub_group_info_khr),
     "cl_khr_subgroups clGetKernelSubGroupInfo", "clGetKernelSubGroupInfo"},

    // OpenCL 1.1
    {ANYCL_AS(clSetEventCallback, set_event_callback),
     "clGetEventInfo clRetainEvent clReleaseEvent",
     "A thread polls the event while a callback is pending"},
    {ANYCL_AS(clEnqueueReadBufferRect, read_buffer_rect), "clEnqueueReadBuffer",
     "One read a row, or a map if blocking", &events},
    {ANYCL_AS(clEnqueueWriteBufferRect, write_buffer_rect), "clEnqueueWriteBuffer",
     "One write a row, or a map if blocking", &events},
    {ANYCL_AS(clEnqueueCopyBufferRect, copy_buffer_rect), "clEnqueueCopyBuffer", "One copy a row",
     &events},

    // OpenCL 1.2
    {ANYCL_AS(clCreateSubDevices, create_sub_devices),
     "cl_ext_device_fission clCreateSubDevicesEXT", "clCreateSubDevicesEXT"},
    {ANYCL_AS(clRetainDevice, retain_device), "clGetDeviceInfo",
     "Nothing to do for a root device; else the EXT call"},
    {ANYCL_AS(clReleaseDevice, release_device), "clGetDeviceInfo",
     "Nothing to do for a root device; else the EXT call"},
    {ANYCL_AS(clCreateImage, create_image), "clCreateImage2D",
     "2D and 3D images; other types are refused"},
    {ANYCL_AS(clCreateFromGLTexture, create_from_gl_texture), "clCreateFromGLTexture2D",
     "2D, cube, rectangle and 3D targets; others are refused"},
    {ANYCL_AS(clCreateProgramWithBuiltInKernels, create_program_with_built_in_kernels),
     "clGetContextInfo", "There are none, so every name is CL_INVALID_VALUE"},
    {ANYCL_AS(clUnloadPlatformCompiler, unload_platform_compiler), "", "A hint; succeeds"},
    {ANYCL_AS(clGetExtensionFunctionAddressForPlatform, get_extension_function), "",
     "The driver's own clGetExtensionFunctionAddress"},
    {ANYCL_AS(clEnqueueFillBuffer, fill_buffer), "clCreateBuffer clEnqueueCopyBuffer",
     "Copies the pattern in, then doubles it", &events},
    {ANYCL_AS(clEnqueueFillImage, fill_image), "clCreateBuffer clEnqueueCopyBufferToImage",
     "Converts the colour on the host and copies it in", &events},
    {ANYCL_AS(clEnqueueMigrateMemObjects, migrate), "clCreateBuffer clEnqueueCopyBuffer",
     "Only waits; the driver moves memory on use", &events},
    {ANYCL_AS(clEnqueueMarkerWithWaitList, enqueue_marker_with_wait_list),
     "clEnqueueMarker clCreateBuffer clEnqueueCopyBuffer",
     "The old marker, or a tiny copy that carries the list", &events},
    {ANYCL_AS(clEnqueueBarrierWithWaitList, enqueue_barrier_with_wait_list),
     "clEnqueueMarker clEnqueueBarrier clCreateBuffer clEnqueueCopyBuffer",
     "A marker that later commands wait for", &events},
    // This is an old call too. It stands here so that it can build on the row above.
    {ANYCL_AS(clEnqueueWaitForEvents, enqueue_wait_for_events), "clEnqueueBarrierWithWaitList",
     "A barrier with that wait list"},

    // OpenCL 2.0 and later
    {ANYCL_AS(clCreateCommandQueueWithProperties, create_queue_with_properties),
     "clCreateCommandQueue", "Host queues; further properties need cl_khr_create_command_queue"},
    {ANYCL_AS(clCreateSamplerWithProperties, create_sampler_with_properties), "clCreateSampler",
     "clCreateSampler; no mipmap properties"},
    {ANYCL_AS(clCloneKernel, clone_kernel), "clGetKernelInfo",
     "A new kernel, with the recorded arguments set again", &kernels},
    {ANYCL_AS(clCreateProgramWithIL, create_program_with_il), "cl_khr_il_program",
     "clCreateProgramWithILKHR"},
    {ANYCL_AS(clEnqueueSVMMigrateMem, migrate_svm), "clSVMAlloc clCreateBuffer clEnqueueCopyBuffer",
     "Only waits; the driver moves memory on use", &events},
    {ANYCL_AS(clGetKernelSubGroupInfo, get_sub_group_info), "clGetKernelSubGroupInfoKHR",
     "The two queries of cl_khr_subgroups; others are refused"},
    {ANYCL_AS(clCreateBufferWithProperties, create_buffer_with_properties), "clCreateBuffer",
     "clCreateBuffer; any property is CL_INVALID_PROPERTY"},
    {ANYCL_AS(clCreateImageWithProperties, create_image_with_properties), "clCreateImage",
     "clCreateImage; any property is CL_INVALID_PROPERTY"},
    {ANYCL_AS(clGetKernelSuggestedLocalWorkSize, get_suggested_local_size),
     "cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"},
};

constexpr std::string_view drops_host_access = "CL_MEM_HOST_* flags are dropped if it rejects them";
constexpr std::string_view maps_for_writing = "CL_MAP_WRITE_INVALIDATE_REGION becomes CL_MAP_WRITE";

constexpr Translation translation_rows[] = {
    {ANYCL_AS(clCreateBuffer, old_create_buffer), {1, 2}, drops_host_access},
    {ANYCL_AS(clCreateSubBuffer, old_create_sub_buffer), {1, 2}, drops_host_access},
    {ANYCL_AS(clCreateImage2D, old_create_image_2d), {1, 2}, drops_host_access},
    {ANYCL_AS(clCreateImage3D, old_create_image_3d), {1, 2}, drops_host_access},
    {ANYCL_AS(clGetSupportedImageFormats, old_get_image_formats), {1, 2}, drops_host_access},
    {ANYCL_AS(clEnqueueMapBuffer, old_map_buffer), {1, 2}, maps_for_writing},
    {ANYCL_AS(clEnqueueMapImage, old_map_image), {1, 2}, maps_for_writing},
    {ANYCL_AS(clEnqueueNDRangeKernel, old_enqueue_kernel),
     {1, 1},
     "A global offset of zeros becomes null"},
};

constexpr RefusalReason refusal_reason_rows[] = {
    {"clSetCommandQueueProperty", "A queue's properties are fixed when it is made"},
    {"clCreateSubBuffer", "The driver cannot give two buffers the same memory"},
    {"clCreateUserEvent clSetUserEventStatus", "The driver cannot hold a command back"},
    {"clSetMemObjectDestructorCallback clSetProgramReleaseCallback clSetContextDestructorCallback",
     "Only the driver knows when the object is gone"},
    {"clCompileProgram clLinkProgram clGetKernelArgInfo clCreatePipe clGetPipeInfo "
     "clSetDefaultDeviceCommandQueue clSetProgramSpecializationConstant",
     "Needs the driver's compiler"},
    {"clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap "
     "clEnqueueSVMUnmap clSetKernelArgSVMPointer clSetKernelExecInfo",
     "Host and device share no addresses"},
    {"clGetHostTimer clGetDeviceAndHostTimer", "Only the driver can read the profiling clock"},
};

}  // namespace

std::span<const Method> methods() { return method_rows; }
std::span<const Translation> translations() { return translation_rows; }
std::span<const RefusalReason> refusal_reasons() { return refusal_reason_rows; }

}  // namespace anycl::dispatch::emulation
