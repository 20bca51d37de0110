#include "doctor/gather/provenance.hpp"

#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "discovery/locator.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/vendors.hpp"
#include "os/library_file.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Returns the digits and dots that follow `mark`.
std::string number_after(std::string_view text, std::string_view mark) {
    const auto start = text.find(mark);
    if (start == std::string_view::npos) return {};
    const auto rest = text.substr(start + mark.size());
    return text::join(text::split(rest.substr(0, rest.find_first_not_of("0123456789.")), "."), ".");
}

/// Intel numbers a release by year, week and build, as in "23.43.27642".
bool is_intel_release(std::string_view word) {
    return word.size() >= 10 && word.size() < 20 && word[2] == '.' && word[5] == '.' &&
           word.find_first_not_of("0123456789.") == std::string_view::npos &&
           text::parse<int>(word.substr(6, 4));
}

/// The runtime reports CL_DRIVER_VERSION only for a device, so the string is sought in its file.
std::string intel_release(const std::string& library, const std::string& root) {
    const auto bytes = os::read_file(library, largest_scanned).value;
    for (auto dot = bytes.find('.', 2); dot != std::string::npos; dot = bytes.find('.', dot + 1)) {
        const std::string_view word(&bytes[dot - 2]);
        if (is_intel_release(word) && (dot == 2 || !text::parse<int>(bytes.substr(dot - 3, 1))))
            return std::string(word);
    }
    // A distribution's build may hold a placeholder instead, so dpkg's database is the fallback.
    if (!os::is_within(library, root + "/usr/lib")) return {};
    const auto packages = os::read_file(root + "/var/lib/dpkg/status", largest_scanned).value;
    const auto entry = packages.find("Package: intel-opencl-icd\n");
    return entry == std::string::npos ? "" : number_after(packages.substr(entry), "\nVersion: ");
}

std::string version_of(const Driver& driver, const std::string& root) {
    const auto path = os::real_path(driver.candidate.library);
    const auto vendor_id = vendor_of(driver.candidate);
    if (vendor_id == vendor::nvidia) return discovery::nvidia_version_in(os::file_name(path));
    if (vendor_id == vendor::intel) return intel_release(path, root);
    if (auto release = number_after(path, "/rocm-"); !release.empty()) return release;
    const auto& platforms = driver.alone.listing;
    for (const char* mark : {"PoCL ", "Mesa "}) {
        if (platforms.empty()) break;
        if (auto release = number_after(platforms[0].version, mark); !release.empty())
            return release;
    }
    return {};
}

int llvm_version_among(const Strings& loaded) {
    for (const auto& path : loaded) {
        for (const char* mark : {"libLLVM-", "libLLVM.so.", "libclang-cpp.so."}) {
            const auto version = number_after(os::file_name(path), mark);
            if (const auto major = text::parse<int>(version.substr(0, version.find('.'))))
                return *major;
        }
    }
    return 0;
}

/// Returns "/opt/rocm" for /opt/rocm/opencl/lib/libamdocl64.so, and "/usr" for /lib/libz.so.1.
std::string prefix_of(const std::string& library) {
    const auto folder =
        text::replace_all(os::parent(os::real_path(library)), "/opencl/", "/") + '/';
    auto end = folder.size() - 1;
    for (const char* lib : {"/lib/", "/lib64/"}) end = std::min(end, folder.find(lib));
    return end == 0 ? "/usr" : folder.substr(0, end);
}

std::vector<StrayLibrary> strays_among(const Strings& loaded, const discovery::Candidate& driver,
                                       const discovery::Host& host) {
    auto system_search = host.library_search;
    system_search.program_folders.clear();
    const os::LibraryFinder system(system_search);
    const auto home = prefix_of(driver.library);
    std::vector<StrayLibrary> strays;
    for (const auto& path : loaded) {
        if (prefix_of(path) == home || is_irreplaceable(path)) continue;
        const auto name = os::file_name(path);
        auto copies = system.find(name);
        copies.insert(copies.begin(), copy_near(driver.library, name));
        const auto own = std::ranges::find_if(copies, [](const std::string& copy) {
            return os::inspect_library(copy).state == os::LibraryFile::State::loadable;
        });
        if (own != copies.end() && !os::is_same_file(*own, path)) {
            strays.push_back({path, *own});
        } else if (is_released_with(driver, name)) {
            strays.push_back({path});
        }
    }
    return strays;
}

}  // namespace

bool is_irreplaceable(const std::string& library) {
    const auto stem = discovery::library_stem(library);
    return text::has_word("libc libm libdl libpthread librt libutil libOpenCL", stem) ||
           stem.starts_with("ld-") || stem.starts_with("libOpenCL-");
}

void trace_provenance(Driver& driver, const Strings& loaded, const discovery::Host& host) {
    if (!os::is_linux(host.system)) return;
    driver.version = version_of(driver, host.root);
    driver.llvm_version = llvm_version_among(loaded);
    driver.strays = strays_among(loaded, driver.candidate, host);
}

}  // namespace anycl::doctor
