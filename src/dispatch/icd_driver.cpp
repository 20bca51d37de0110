#include "dispatch/icd_driver.hpp"

#include <bit>

#include "dispatch/driver_table.hpp"
#include "dispatch/enumeration.hpp"
#include "dispatch/icd2.hpp"

namespace anycl::dispatch {
namespace {

/// Describes a platform in `driver`, and returns a route with the safe slots of its table.
Route read_platform(Driver& driver, cl_platform_id id, const TableReader& reader, LookUp look_up) {
    const auto find = [&](const char* name) { return reader.find(look_up, name); };
    const auto raw = TableReader::copy(dispatch_key(id));
    const bool tagged = icd2::is_tagged(raw);
    auto slots = reader.validate_table(raw, {1, 0}, "", {});
    if (tagged) {
        const auto own = icd2::attach(id, raw, reader, find);
        if (!own) reject_as_nonsense("it " + own.error);
        slots = own.value;
    }
    auto& get_info = slots[ANYCL_SLOT(clGetPlatformInfo)];
    if (!get_info) get_info = find("clGetPlatformInfo");
    if (!get_info) reject_as_nonsense("a platform without clGetPlatformInfo");

    Route route{
        .key = dispatch_key(id), .native = std::bit_cast<api::Table>(slots), .look_up = look_up};
    describe_platform(driver, id, route);
    // An ICD 2 driver gave each function by name, so its table has the full length.
    auto validated =
        tagged ? reader.validate_table(slots, api::newest_version, "", route.quirks)
               : reader.validate_table(raw, route.version, route.extensions, route.quirks);
    validated[ANYCL_SLOT(clGetPlatformInfo)] = get_info;
    route.native = std::bit_cast<api::Table>(validated);
    return route;
}

/// Platforms may share a table. Under ICD 1 it is then as long as the newest of them needs.
Route route_of_objects(const Route& own, const std::vector<Route>& routes) {
    Route shared = own;
    for (const Route& other : routes) {
        if (other.key != own.key) continue;
        if (icd2::is_tagged(TableReader::copy(own.key)) &&
            std::bit_cast<api::Slots>(other.native) != std::bit_cast<api::Slots>(own.native)) {
            shared.native = icd2::by_dispatch_data();
            break;
        }
        if (other.version > shared.version) shared = other;
    }
    return shared;
}

}  // namespace

Driver start_icd(os::Library library, LookUp look_up, clIcdGetPlatformIDsKHR_fn get_ids) {
    const TableReader reader(library, reinterpret_cast<void*>(look_up));
    Driver driver;
    std::vector<Route> routes;
    for (cl_platform_id id : list_platforms(driver, get_ids)) {
        check_icd_handle(id, "platform");
        routes.push_back(read_platform(driver, id, reader, look_up));
    }
    for (std::size_t i = 0; i < routes.size(); ++i) {
        driver.platforms[i].route = &build(routes[i]);
        publish(build(route_of_objects(routes[i], routes)));
    }
    return driver;
}

}  // namespace anycl::dispatch
