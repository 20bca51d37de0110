#include "dispatch/enumeration.hpp"

#include "dispatch/driver_listing.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

template <typename Handle, typename Get>
std::vector<Handle> list_handles(Driver& driver, Get get, std::string_view what, cl_uint most,
                                 cl_int none) {
    cl_uint count = 0;
    cl_int error = get(0, nullptr, &count);
    if (error == CL_SUCCESS && count > most) reject_as_nonsense(text::counted(count, what));
    std::vector<Handle> result(error == CL_SUCCESS ? count : 0);
    if (!result.empty()) error = get(count, result.data(), nullptr);
    if (error != CL_SUCCESS && error != none) {
        driver.listing_errors.push_back(
            text::concat("listing its ", what, "s gives error ", error));
    }
    if (error != CL_SUCCESS) return {};
    for (Handle handle : result) {
        if (!handle) reject_as_nonsense(text::concat("a null ", what));
    }
    return result;
}

std::vector<cl_device_id> list_devices(Driver& driver, cl_platform_id id, const Route& route) {
    const auto get_ids = route.native.clGetDeviceIDs;
    if (!get_ids) reject_as_nonsense("a platform without clGetDeviceIDs");
    const auto of_type = [&](cl_device_type type) {
        const auto get = [&](auto... rest) { return get_ids(id, type, rest...); };
        return list_handles<cl_device_id>(driver, get, "device", most_devices, CL_DEVICE_NOT_FOUND);
    };
    auto devices = of_type(CL_DEVICE_TYPE_ALL);
    // "All" leaves out custom devices, such as an FPGA's.
    if (devices.empty() && driver.listing_errors.empty() && route.version >= api::Version{1, 2}) {
        devices = of_type(CL_DEVICE_TYPE_CUSTOM);
        driver.listing_errors.clear();
    }
    return devices;
}

}  // namespace

void reject_as_nonsense(std::string why) {
    throw discovery::Fault{discovery::Fault::Kind::nonsense, discovery::Stage::list,
                           std::move(why)};
}

void check_icd_handle(const void* handle, std::string_view what) {
    if (os::readable_size(handle, sizeof(void*)) < sizeof(void*))
        reject_as_nonsense(text::concat("a wild ", what, " handle"));
    if (!has_dispatch_table(handle))
        reject_as_nonsense(text::concat("a ", what, " without a dispatch table"));
}

std::vector<cl_platform_id> list_platforms(Driver& driver, decltype(&::clGetPlatformIDs) get_ids) {
    return list_handles<cl_platform_id>(driver, get_ids, "platform", most_platforms,
                                        CL_PLATFORM_NOT_FOUND_KHR);
}

void describe_platform(Driver& driver, cl_platform_id id, Route& route) {
    const auto text_of = [&](cl_platform_info query) {
        return platform_text(route.native, id, query);
    };
    auto& listing = driver.listing.emplace_back(
        discovery::PlatformListing{.name = text_of(CL_PLATFORM_NAME),
                                   .vendor = text_of(CL_PLATFORM_VENDOR),
                                   .version = text_of(CL_PLATFORM_VERSION),
                                   .is_direct = route.is_direct()});
    route.name = listing.name;
    route.version = api::Version::parse(listing.version).value_or(api::Version{});
    route.quirks = quirks_of(listing.name, listing.version);
    route.extensions = text_of(CL_PLATFORM_EXTENSIONS);

    const auto devices = list_devices(driver, id, route);
    for (cl_device_id device : devices) {
        if (!route.is_direct()) check_icd_handle(device, "device");
        listing.devices.push_back(describe_device(route.native, device));
        route.extensions += ' ' + device_text(route.native, device, CL_DEVICE_EXTENSIONS);
    }
    driver.platforms.push_back(
        {id, route.is_direct() ? "" : text_of(CL_PLATFORM_ICD_SUFFIX_KHR), devices});
}

}  // namespace anycl::dispatch
