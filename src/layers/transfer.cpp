#include "layers/transfer.hpp"

#include <algorithm>

#include "layers/queries.hpp"

namespace anycl::layers {
namespace {

using Triple = std::array<std::uint64_t, 3>;

struct SideRoles {
    Role memory, host, offset, origin, row_pitch, slice_pitch;
};

constexpr SideRoles source_roles{Role::source,           Role::host_source,
                                 Role::source_offset,    Role::source_origin,
                                 Role::source_row_pitch, Role::source_slice_pitch};
constexpr SideRoles target_roles{Role::target,           Role::host_target,
                                 Role::target_offset,    Role::target_origin,
                                 Role::target_row_pitch, Role::target_slice_pitch};

Triple triple_in(const Call& call, Role role) {
    const auto* values = call.get<const std::size_t*>(role);
    return values ? Triple{values[0], values[1], values[2]} : Triple{};
}

std::uint64_t image_number(cl_mem image, cl_image_info query) {
    return info<std::size_t>(below().clGetImageInfo, image, query);
}

/// Returns the size of a pixel, or 1 if no side is an image.
std::uint64_t element_size_in(const Call& call) {
    for (const Role role : {Role::source, Role::target}) {
        const auto memory = call.get<cl_mem>(role);
        if (memory && is_image(memory)) return image_number(memory, CL_IMAGE_ELEMENT_SIZE);
    }
    return 1;
}

/// `region` has its width in bytes.
Extent rectangle_in(const Call& call, const SideRoles& roles, const Triple& region) {
    auto origin = triple_in(call, roles.origin);
    std::uint64_t row_pitch = call.get(roles.row_pitch);
    std::uint64_t slice_pitch = call.get(roles.slice_pitch);
    if (const auto memory = call.get<cl_mem>(roles.memory); memory && is_image(memory)) {
        const auto pixel = image_number(memory, CL_IMAGE_ELEMENT_SIZE);
        const auto shape = shape_of_image(memory);
        origin[0] *= pixel;
        row_pitch = shape[0] * pixel;
        slice_pitch = shape[1] * row_pitch;
    }
    if (row_pitch == 0) row_pitch = region[0];
    if (slice_pitch == 0) slice_pitch = region[1] * row_pitch;

    const auto begin = origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch;
    const auto span = region[0] + (region[1] - 1) * row_pitch + (region[2] - 1) * slice_pitch;
    const bool has_gaps = span != region[0] * region[1] * region[2];
    return {begin, begin + span, has_gaps ? Extent::Coverage::rows : Extent::Coverage::all};
}

std::optional<TransferSide> side_in(const Call& call, const SideRoles& roles,
                                    const Triple& region) {
    if (!call.has(roles.memory) && !call.has(roles.host)) return std::nullopt;
    const auto start = call.get(roles.host) + call.get(roles.offset);
    const auto extent =
        call.has(Role::region) ? rectangle_in(call, roles, region) : Extent{0, region[0]};
    return TransferSide{call.get<cl_mem>(roles.memory), extent.shifted(start)};
}

}  // namespace

Transfer transfer_in(const Call& call) {
    Triple region{call.get(Role::size), 1, 1};
    if (call.has(Role::region)) {
        region = triple_in(call, Role::region);
        region[0] *= element_size_in(call);
    }
    return {side_in(call, source_roles, region), side_in(call, target_roles, region),
            region[0] * region[1] * region[2]};
}

bool is_image(cl_mem memory) {
    const auto type = info<cl_mem_object_type>(below().clGetMemObjectInfo, memory, CL_MEM_TYPE);
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

Triple shape_of_image(cl_mem image) {
    Triple shape{1, 1, 1};
    std::size_t axis = 0;
    // An axis that the image lacks has the length 0.
    for (const auto query :
         {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE}) {
        const auto length = image_number(image, query);
        if (length > 0 && axis < shape.size()) shape[axis++] = length;
    }
    return shape;
}

std::uint64_t packed_size_of(cl_mem memory) {
    if (!is_image(memory)) return size_of(memory);
    const auto shape = shape_of_image(memory);
    return image_number(memory, CL_IMAGE_ELEMENT_SIZE) * shape[0] * shape[1] * shape[2];
}

}  // namespace anycl::layers
