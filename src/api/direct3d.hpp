// The types of the Direct3D slots. Khronos's headers for them need Direct3D's, so here a resource
// is a plain pointer and an enumeration a cl_uint.
#pragma once

#include <string_view>

#include <anycl/opencl.hpp>

namespace anycl::api::direct3d {

using GetDevices = cl_int(CL_API_CALL*)(cl_platform_id, cl_uint, void*, cl_uint, cl_uint,
                                        cl_device_id*, cl_uint*);
using FromBuffer = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, void*, cl_int*);
using FromTexture = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, void*, cl_uint, cl_int*);
using Handover = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint,
                                      const cl_event*, cl_event*);

using clGetDeviceIDsFromD3D10KHR = GetDevices;
using clCreateFromD3D10BufferKHR = FromBuffer;
using clCreateFromD3D10Texture2DKHR = FromTexture;
using clCreateFromD3D10Texture3DKHR = FromTexture;
using clEnqueueAcquireD3D10ObjectsKHR = Handover;
using clEnqueueReleaseD3D10ObjectsKHR = Handover;

using clGetDeviceIDsFromD3D11KHR = GetDevices;
using clCreateFromD3D11BufferKHR = FromBuffer;
using clCreateFromD3D11Texture2DKHR = FromTexture;
using clCreateFromD3D11Texture3DKHR = FromTexture;
using clEnqueueAcquireD3D11ObjectsKHR = Handover;
using clEnqueueReleaseD3D11ObjectsKHR = Handover;

using clGetDeviceIDsFromDX9MediaAdapterKHR = cl_int(CL_API_CALL*)(cl_platform_id, cl_uint, cl_uint*,
                                                                  void*, cl_uint, cl_uint,
                                                                  cl_device_id*, cl_uint*);
using clCreateFromDX9MediaSurfaceKHR = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_uint,
                                                            void*, cl_uint, cl_int*);
using clEnqueueAcquireDX9MediaSurfacesKHR = Handover;
using clEnqueueReleaseDX9MediaSurfacesKHR = Handover;

constexpr std::string_view extension_of(std::string_view function) {
    if (function.find("D3D10") != std::string_view::npos) return "cl_khr_d3d10_sharing";
    if (function.find("D3D11") != std::string_view::npos) return "cl_khr_d3d11_sharing";
    return "cl_khr_dx9_media_sharing";
}

}  // namespace anycl::api::direct3d
