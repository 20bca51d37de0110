#include "probe/other_loader.hpp"

#include <vector>

#include "dispatch/driver_listing.hpp"
#include "os/library.hpp"
#include "probe/reporter.hpp"

namespace anycl::probe {
namespace {

using discovery::Fault;
using discovery::Stage;

template <typename Handle, typename Get>
std::vector<Handle> handles(Get get) {
    std::vector<Handle> result(256);
    cl_uint count = 0;
    if (get(static_cast<cl_uint>(result.size()), result.data(), &count) != CL_SUCCESS) return {};
    result.resize(std::min<std::size_t>(count, result.size()));
    return result;
}

}  // namespace

void list_through_loader(const std::string& path, const std::vector<std::string>& preloads) {
    report(Stage::load);
    const auto library = os::Library::open(path, os::Library::Scope::global);
    // The preloads come second, so that those that link to a loader bind to this one.
    for (const auto& other : preloads) os::Library::open(other, os::Library::Scope::global);
    api::Table loader{};
#define ANYCL_FUNCTION(name, ...) \
    loader.name = reinterpret_cast<decltype(&::name)>(library.value.symbol(#name));
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
    if (!loader.clGetPlatformIDs || !loader.clGetDeviceIDs) {
        report(to_record(Fault{Fault::Kind::load_failed, Stage::load,
                               library ? "it is no loader" : library.error}));
        return;
    }
    report(Stage::list);
    discovery::Listing listing;
    for (cl_platform_id platform : handles<cl_platform_id>(loader.clGetPlatformIDs)) {
        listing.push_back({dispatch::platform_text(loader, platform, CL_PLATFORM_NAME)});
        const auto get_ids = [&](auto... rest) {
            return loader.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...);
        };
        for (cl_device_id device : handles<cl_device_id>(get_ids)) {
            listing.back().devices.push_back(dispatch::describe_device(loader, device));
        }
    }
    for (const auto& fields : to_records(listing)) report(fields);
}

}  // namespace anycl::probe
