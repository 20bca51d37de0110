// Display adapters as the graphics kernel lists them. MinGW has no d3dkmthk.h, so the structures
// are declared here, under the names of Microsoft's documentation.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <cwchar>

#include <dxgi.h>

#include "os/windows/adapters.hpp"
#include "os/windows/registry.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {
namespace {

/// D3DKMT_ADAPTERINFO.
struct KernelAdapter {
    UINT handle;
    LUID luid;
    ULONG source_count;
    BOOL prefers_precise_regions;
};
static_assert(sizeof(KernelAdapter) == 20);

/// D3DKMT_ENUMADAPTERS2.
struct KernelAdapterList {
    ULONG count;
    KernelAdapter* adapters;
};
static_assert(sizeof(KernelAdapterList) == 2 * sizeof(void*));

/// D3DKMT_QUERYADAPTERINFO.
struct AdapterQuery {
    UINT handle;
    UINT type;
    void* data;
    UINT size;
};
static_assert(sizeof(AdapterQuery) == 8 + 2 * sizeof(void*));

/// D3DDDI_QUERYREGISTRY_INFO. A longer answer runs on past its end.
struct RegistryQuery {
    enum Status : UINT { success, buffer_overflow, failure };

    UINT place = 1;  // D3DDDI_QUERYREGISTRY_ADAPTERKEY
    UINT translates_path = 0;
    WCHAR name[MAX_PATH]{};
    ULONG type = 0;
    ULONG physical_adapter = 0;
    ULONG answer_size = 0;
    Status status = failure;
    UINT64 answer = 0;
};
static_assert(sizeof(RegistryQuery) == 552 && offsetof(RegistryQuery, answer) == 544);

constexpr UINT query_registry = 48;  // KMTQAITYPE_QUERYREGISTRY

/// Each function returns an NTSTATUS, which is negative for a failure.
class GraphicsKernel {
public:
    /// Registry queries came with the same release as the last of these functions.
    bool is_usable() const {
        return enumerate_ && query_ && close_ &&
               system_function<FARPROC>(gdi, "D3DKMTSubmitPresentBltToHwQueue");
    }

    std::vector<KernelAdapter> open_adapters() const {
        // Without an array, the call returns the largest number of adapters that there can be.
        KernelAdapterList list{};
        if (enumerate_(&list) < 0) return {};
        std::vector<KernelAdapter> adapters(list.count);
        list.adapters = adapters.data();
        if (adapters.empty() || enumerate_(&list) < 0) return {};
        adapters.resize(list.count);
        return adapters;
    }

    /// D3DKMT_CLOSEADAPTER holds the handle alone.
    void close(const KernelAdapter& adapter) const { close_(&adapter.handle); }

    DisplayAdapter describe(const KernelAdapter& adapter) const {
        DisplayAdapter result{
            .name = first_text(read(adapter, L"DriverDesc", REG_SZ, false)),
            .version = first_text(read(adapter, L"DriverVersion", REG_SZ, false))};
        for (const wchar_t* name : driver_value_names) {
            // A query fails unless it names the value's type.
            auto value = read(adapter, name, REG_SZ, true);
            if (!value) value = read(adapter, name, REG_MULTI_SZ, true);
            if (value) result.drivers.push_back(std::move(*value));
        }
        return result;
    }

private:
    /// Inside a container, the host's DriverStore has another path, and `is_path` gives that one.
    std::optional<RegistryValue> read(const KernelAdapter& adapter, const wchar_t* name, ULONG type,
                                      bool is_path) const {
        RegistryQuery question{.translates_path = is_path, .type = type};
        std::wmemcpy(question.name, name, std::wcslen(name));
        std::size_t room = 0;
        for (int attempt = 0; attempt < 3; ++attempt) {
            std::vector<std::byte> buffer(sizeof question + room);
            std::memcpy(buffer.data(), &question, sizeof question);
            const AdapterQuery query{adapter.handle, query_registry, buffer.data(),
                                     static_cast<UINT>(buffer.size())};
            if (query_(&query) < 0) break;
            RegistryQuery reply;
            std::memcpy(&reply, buffer.data(), sizeof reply);
            const auto answer = std::span(buffer).subspan(offsetof(RegistryQuery, answer));
            if (reply.status == RegistryQuery::success && reply.answer_size <= answer.size())
                return decode_value(to_utf8(name), type, answer.first(reply.answer_size));
            if (reply.status != RegistryQuery::buffer_overflow) break;
            room = reply.answer_size;
        }
        return std::nullopt;
    }

    using Enumerate = LONG(WINAPI*)(KernelAdapterList*);
    using Query = LONG(WINAPI*)(const AdapterQuery*);
    using Close = LONG(WINAPI*)(const UINT*);

    static constexpr const wchar_t* gdi = L"gdi32.dll";
    Enumerate enumerate_ = system_function<Enumerate>(gdi, "D3DKMTEnumAdapters2");
    Query query_ = system_function<Query>(gdi, "D3DKMTQueryAdapterInfo");
    Close close_ = system_function<Close>(gdi, "D3DKMTCloseAdapter");
};

using Described = std::pair<LUID, DisplayAdapter>;

/// DXGI puts first the GPU that the user has chosen for this program, or else the main display's.
void sort_as_dxgi_does(std::vector<Described>& adapters) {
    using Create = HRESULT(WINAPI*)(REFIID, void**);
    const auto create = system_function<Create>(L"dxgi.dll", "CreateDXGIFactory1");
    IDXGIFactory1* factory = nullptr;
    if (!create || FAILED(create(__uuidof(IDXGIFactory1), reinterpret_cast<void**>(&factory))))
        return;
    auto unsorted = adapters.begin();
    IDXGIAdapter* next = nullptr;
    for (UINT index = 0; SUCCEEDED(factory->EnumAdapters(index, &next)); ++index) {
        DXGI_ADAPTER_DESC facts{};
        next->GetDesc(&facts);
        next->Release();
        unsorted = std::stable_partition(unsorted, adapters.end(), [&facts](const Described& one) {
            return std::memcmp(&one.first, &facts.AdapterLuid, sizeof(LUID)) == 0;
        });
    }
    factory->Release();
}

}  // namespace

std::vector<DisplayAdapter> kernel_adapters() {
    const GraphicsKernel kernel;
    if (!kernel.is_usable()) return {};
    std::vector<Described> with_drivers;
    for (const KernelAdapter& adapter : kernel.open_adapters()) {
        auto described = kernel.describe(adapter);
        kernel.close(adapter);
        if (!described.drivers.empty())
            with_drivers.emplace_back(adapter.luid, std::move(described));
    }
    // DXGI is slow to start.
    if (with_drivers.size() > 1) sort_as_dxgi_does(with_drivers);
    std::vector<DisplayAdapter> adapters;
    for (auto& [luid, adapter] : with_drivers) adapters.push_back(std::move(adapter));
    return adapters;
}

}  // namespace anycl::os
