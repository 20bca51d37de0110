// App packages, which came with Windows 8.
#include "os/windows/adapters.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {

std::string package_folder(const wchar_t* family) {
    using List = LONG(WINAPI*)(PCWSTR, UINT32*, PWSTR*, UINT32*, WCHAR*);
    using Locate = LONG(WINAPI*)(PCWSTR, UINT32*, PWSTR);
    const auto list = system_function<List>(L"kernel32.dll", "GetPackagesByPackageFamily");
    const auto locate = system_function<Locate>(L"kernel32.dll", "GetPackagePathByFullName");
    if (!list || !locate) return {};

    // Each function is called once for the sizes, which count characters and include the nulls.
    UINT32 count = 0;
    UINT32 length = 0;
    if (list(family, &count, nullptr, &length, nullptr) != ERROR_INSUFFICIENT_BUFFER) return {};
    std::vector<PWSTR> names(count);
    std::wstring storage(length, L'\0');
    if (list(family, &count, names.data(), &length, storage.data()) != ERROR_SUCCESS || count == 0)
        return {};

    length = 0;
    if (locate(names[0], &length, nullptr) != ERROR_INSUFFICIENT_BUFFER) return {};
    std::wstring path(length, L'\0');
    if (locate(names[0], &length, path.data()) != ERROR_SUCCESS) return {};
    return to_utf8(path.substr(0, path.find(L'\0')));
}

}  // namespace anycl::os
