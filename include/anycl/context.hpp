#pragma once

#include <utility>
#include <vector>

#include <anycl/device.hpp>

namespace anycl {

class Context : public Handle<cl_context, detail::Subject::context> {
public:
    using Properties = std::vector<std::pair<cl_context_properties, cl_context_properties>>;

    using Handle::Handle;
    explicit Context(const Device& device) : Context(std::vector{device}) {}
    /// The devices must share one platform, which is added to `properties` unless it is there.
    explicit Context(const std::vector<Device>& devices, const Properties& properties = {});

    std::vector<Device> devices() const;
    std::vector<cl_image_format> image_formats(cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
                                               cl_mem_flags flags = CL_MEM_READ_WRITE) const;
};

}  // namespace anycl
