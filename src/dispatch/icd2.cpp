#include "dispatch/icd2.hpp"

#include <bit>

#include "dispatch/append_only_list.hpp"
#include "dispatch/refusal.hpp"

namespace anycl::dispatch::icd2 {
namespace {

/// The ICD 2 tag is "OPENCL31" in ASCII, or "CL31" with 32-bit pointers.
constexpr auto tag =
    static_cast<std::uintptr_t>(sizeof(void*) == 8 ? 0x4F50454E434C3331 : 0x434C3331);

int count_tags(const api::Slots& table) {
    const auto holds_tag = [&table](std::size_t slot) {
        return static_cast<int>(reinterpret_cast<std::uintptr_t>(table[slot]) == tag);
    };
    return holds_tag(ANYCL_SLOT(clGetPlatformIDs)) + holds_tag(ANYCL_SLOT(clUnloadCompiler));
}

template <auto Slot>
struct ByDispatchData;

template <typename Result, typename... Arguments,
          Result (CL_API_CALL* api::Table::*Slot)(Arguments...)>
struct ByDispatchData<Slot> {
    static Result CL_API_CALL call(Arguments... arguments) {
        if constexpr (sizeof...(Arguments) > 0) {
            // The dispatch data may be another loader's, but every loader keeps a standard table
            // there.
            if (const api::Table* table = table_of(arguments...))
                return (table->*Slot)(arguments...);
        }
        return (refusals.*Slot)(arguments...);
    }

    template <typename First, typename... Rest>
    static const api::Table* table_of(First first, Rest... rest) {
        if constexpr (std::is_same_v<First, const cl_event*> ||
                      std::is_same_v<First, const cl_device_id*>) {
            return table_of(*first);
        } else if constexpr (std::is_class_v<std::remove_pointer_t<First>>) {
            return reinterpret_cast<const api::Table* const*>(first)[1];
        } else if constexpr (sizeof...(Rest) > 0) {
            return table_of(rest...);
        } else {
            return nullptr;
        }
    }
};

}  // namespace

bool is_tagged(const api::Slots& table) { return count_tags(table) > 0; }

os::Outcome<api::Slots> attach(cl_platform_id platform, const api::Slots& table,
                               const TableReader& reader,
                               const std::function<void*(const char*)>& find) {
    const auto get_function = reinterpret_cast<void*(CL_API_CALL*)(cl_platform_id, const char*)>(
        find("clIcdGetFunctionAddressForPlatformKHR"));
    const auto set_data = reinterpret_cast<cl_int(CL_API_CALL*)(cl_platform_id, void*)>(
        find("clIcdSetPlatformDispatchDataKHR"));
    if (count_tags(table) != 2) return {.error = "has only one of the two ICD 2 tags"};
    if (!get_function || !set_data)
        return {.error = "has the ICD 2 tags without the ICD 2 functions"};

    api::Slots own{};
    auto complete = std::bit_cast<api::Slots>(refusals);
    for (const api::Function& function : api::functions) {
        const auto slot = api::slot_of(function);
        own[slot] = reader.validate(get_function(platform, function.name), function.name);
        if (own[slot]) complete[slot] = own[slot];
    }
    // Other loaders in this process call through this table too, for as long as any object lives.
    // So it has the standard layout and no gaps, and is never freed.
    static AppendOnlyList<api::Slots> tables;
    if (set_data(platform, &tables.add(complete)) != CL_SUCCESS) {
        return {.error = "refuses the loader's dispatch data"};
    }
    return {own};
}

api::Table by_dispatch_data() {
    api::Table table{
#define ANYCL_FUNCTION(name, ...) &ByDispatchData<&api::Table::name>::call,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
    };
    // Another loader's table may end before this slot.
    table.clGetKernelSuggestedLocalWorkSize = nullptr;
    return table;
}

}  // namespace anycl::dispatch::icd2
