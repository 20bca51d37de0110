// The mock driver's entry points and table. tests/mock/mock_driver.hpp describes its scenarios.
#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "mock/objects.hpp"
#include "mock/scenario.hpp"
#include "mock/slot.hpp"
#include "mock/system.hpp"
#include "os/library.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::mock {
namespace {

/// With 32 bits, the tag is the lower half.
constexpr auto icd2_tag = static_cast<std::uintptr_t>(0x4F50454E434C3331);

constinit std::atomic<const char*> last_call{""};

template <std::size_t Slot, typename Result, typename... Arguments>
Result CL_API_CALL note_call(Arguments...) {
    last_call.store(api::functions[Slot].name, std::memory_order_relaxed);
    return Result();
}

void* look_up(const char* name);

api::Slots make_functions() {
    api::Table table{
#define ANYCL_FUNCTION(name, ...) &note_call<ANYCL_SLOT(name)>,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
    };
    add_working_functions(table);
    set_slot(table.clGetExtensionFunctionAddressForPlatform,
             [](cl_platform_id, const char* name) { return look_up(name); });
    auto slots = std::bit_cast<api::Slots>(table);
    for (const auto& name : settings("without"))
        slots[api::slot_of(*api::find_in_table(name))] = nullptr;
    return slots;
}

std::size_t table_length() {
    return api::guaranteed_slots(*api::Version::parse(setting("version", "3.0")));
}

const void* make_table() {
    auto slots = make_functions();
    auto length = table_length();
    if (has("icd2")) slots = {};
    if (has("icd2") || setting("nonsense") == "one-tag")
        slots[0] = reinterpret_cast<void*>(icd2_tag);
    if (has("icd2")) slots[ANYCL_SLOT(clUnloadCompiler)] = slots[0];
    if (has("neighbours")) {
        std::fill(slots.begin() + static_cast<std::ptrdiff_t>(length), slots.end(),
                  reinterpret_cast<void*>(+[] { std::abort(); }));
        length = slots.size();
    }
    return guarded_copy(std::span(slots).first(length));
}

Object* make_platform() {
    const auto file = os::file_name(os::own_module_path());
    const auto stem = file.substr(0, file.find(os::is_windows() ? ".dll" : ".so"));
    auto* result = new Object{.table = make_table(), .name = setting("name", stem)};
    auto devices = settings("device");
    if (devices.empty() && !has("no-devices")) devices = {"gpu|" + stem};
    for (const auto& description : devices) {
        auto fields = text::split(description, "|");
        fields.resize(3);
        Object* device = result->parts.emplace_back(make_object(result));
        device->type = fields[0];
        device->name = fields[1];
        device->pci_address = fields[2];
        if (has("device-table")) device->table = make_table();
    }
    if (setting("nonsense") == "null-table") result->table = nullptr;
    return result;
}

void call_loader() {
    const auto get_ids =
        reinterpret_cast<decltype(&clGetPlatformIDs)>(os::global_symbol("clGetPlatformIDs"));
    cl_uint count = 0;
    if (!get_ids || get_ids(0, nullptr, &count) != CL_PLATFORM_NOT_FOUND_KHR) std::abort();
}

cl_int CL_API_CALL get_platform_ids(cl_uint, cl_platform_id* ids, cl_uint* count) {
    if (setting("calls-loader") == "here") call_loader();
    if (setting("calls-loader") == "thread") std::thread(call_loader).join();
    if (has("no-platform")) return CL_PLATFORM_NOT_FOUND_KHR;
    const auto nonsense = setting("nonsense");
    if (count) *count = nonsense == "many-platforms" ? 1U << 30 : 1;
    if (ids) *ids = reinterpret_cast<cl_platform_id>(&platform());
    if (ids && nonsense == "null-platform") *ids = nullptr;
    if (ids && nonsense == "wild-platform") *ids = reinterpret_cast<cl_platform_id>(0x1234);
    return CL_SUCCESS;
}

void* CL_API_CALL get_function(cl_platform_id, const char* name) {
    const api::Function* function = api::find_in_table(name);
    return function && api::slot_of(*function) < table_length()
               ? make_functions()[api::slot_of(*function)]
               : nullptr;
}

cl_int CL_API_CALL set_dispatch_data(cl_platform_id, void* data) {
    platform().dispatch_data = data;
    for (Object* device : platform().parts) device->dispatch_data = data;
    return CL_SUCCESS;
}

const char* take_last_call() { return last_call.exchange(""); }

void* look_up(const char* name) {
    const std::pair<std::string, void*> functions[] = {
        {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(get_platform_ids)},
        {"clIcdGetFunctionAddressForPlatformKHR", reinterpret_cast<void*>(get_function)},
        {"clIcdSetPlatformDispatchDataKHR", reinterpret_cast<void*>(set_dispatch_data)},
        {"clGetPlatformInfo", make_functions()[ANYCL_SLOT(clGetPlatformInfo)]},
        {"clTakeLastCallMOCK", reinterpret_cast<void*>(take_last_call)},
        {"clOnlyIn" + platform().name + "MOCK", reinterpret_cast<void*>(take_last_call)}};
    for (const auto& [known, function] : functions) {
        if (known == name) return function;
    }
    return nullptr;
}

void append_line(const std::string& path, const char* line) {
    std::FILE* file = std::fopen(path.c_str(), "a");
    std::fprintf(file, "%s\n", line);
    std::fclose(file);
}

[[gnu::constructor]] void on_load() {
    if (has("trace")) append_line(setting("trace"), os::file_name(os::program_path()).c_str());
    if (const auto files = settings("meets"); !files.empty()) {
        append_line(files[0], "");
        while (!os::exists(files[1])) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    claim_group("group");
    if (has("takes-signals")) std::signal(SIGINT, [](int) {});
    misbehave("load");
}

[[gnu::destructor]] void on_unload() { misbehave("exit"); }

}  // namespace

Object& platform() {
    static Object* const object = make_platform();
    return *object;
}

}  // namespace anycl::mock

extern "C" [[gnu::visibility("default")]] void* CL_API_CALL
clGetExtensionFunctionAddress(const char* name) {
    return anycl::mock::look_up(name);
}
