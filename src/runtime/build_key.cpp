#include "runtime/build_key.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "discovery/records.hpp"
#include "os/macos_setup.hpp"
#include "os/paths.hpp"
#include "runtime/includes.hpp"
#include "runtime/sha256.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

using discovery::Record;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [text](auto prefix) { return text.starts_with(prefix); });
}

/// Returns whether drivers take build options or code generation switches from the variable.
bool steers_a_compiler(std::string_view variable) {
    return starts_with_any(
        variable, {"AMD_OCL_", "CL_CONFIG_", "CLOVER_", "GPU_ENABLE_W", "HSA_OVERRIDE_GFX_VERSION",
                   "HSA_XNACK", "IGC_", "OCLGRIND_", "POCL_", "RUSTICL_"});
}

bool reads_the_clock(std::string_view source) {
    return text::contains(source, "__DATE__") || text::contains(source, "__TIME");
}

std::vector<std::string> words_of(std::string_view options) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char letter : options) {
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted || static_cast<unsigned char>(letter) > ' ') {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

/// Returns the folders that are searched for headers, or nothing if the options may lead a compiler
/// to files in another way than by -I.
std::optional<std::vector<std::string>> include_folders(std::string_view options) {
    std::vector<std::string> folders{"."};
    const auto words = words_of(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (starts_with_any(words[i], {"-i", "--", "-X", "-Wp,", "@"})) return std::nullopt;
        if (!words[i].starts_with("-I")) continue;
        auto folder = words[i].substr(2);
        if (folder.empty() && ++i < words.size()) folder = words[i];
        // Some drivers know these ways of quoting, and some do not.
        if (folder.find_first_of("'\\") != std::string::npos && !os::is_folder(folder))
            return std::nullopt;
        folders.push_back(folder);
    }
    return folders;
}

/// Drivers search in different orders, so every file that a name could mean is added.
/// Returns false if a header cannot be found or followed.
bool add_headers(Record& inputs, const std::string& source, std::vector<std::string> folders) {
    struct File {
        std::string folder;
        std::string text;
    };
    std::deque<File> waiting{{".", as_source(source)}};
    std::set<std::string> seen;
    // The last folder is always that of the file at hand.
    folders.emplace_back();
    for (; !waiting.empty(); waiting.pop_front()) {
        const auto includes = find_includes(waiting.front().text);
        if (!includes.complete || reads_the_clock(waiting.front().text)) return false;
        folders.back() = waiting.front().folder;
        for (const auto& include : includes.named) {
            const auto paths = find_header(include.name, folders);
            if (paths.empty()) return false;
            for (const auto& path : paths) {
                const auto folder = os::real_path(os::parent(path));
                const auto place = os::join(folder, os::file_name(path));
                inputs.insert(inputs.end(), {path, place});
                if (!seen.insert(place).second) continue;
                const auto file = os::read_file(path, largest_source);
                if (!file || seen.size() > most_headers) return false;
                inputs.push_back(sha256(file.value));
                waiting.push_back({folder, as_source(file.value)});
            }
        }
    }
    return true;
}

void add_device(Record& inputs, const Device& device) {
    const Platform platform = device.platform();
    // A patched driver may keep its version.
    const auto driver = os::status(platform.driver()).value_or(os::FileStatus{});
    inputs.insert(inputs.end(),
                  {platform.name(), platform.info<CL_PLATFORM_VERSION>(), device.name(),
                   device.info<CL_DEVICE_VENDOR>(), device.info<CL_DEVICE_VERSION>(),
                   device.info<CL_DRIVER_VERSION>(), device.info<CL_DEVICE_EXTENSIONS>(),
                   text::concat(device.info<CL_DEVICE_ADDRESS_BITS>(), ' ', driver.size, ' ',
                                driver.modified_ns)});
    // Apple's framework is no file. It changes with the system, and has both architectures.
    if (os::is_macos())
        inputs.push_back(os::macos_setup().version + (os::is_translated() ? " translated" : ""));
}

}  // namespace

std::optional<std::string> build_key(const std::string& source, const std::string& options,
                                     const std::vector<Device>& devices,
                                     const os::Environment& environment) {
    Record inputs{ANYCL_VERSION, sha256(source), options};
    auto all_options = options;
    for (const auto& [name, value] : environment.variables()) {
        if (!steers_a_compiler(name)) continue;
        inputs.push_back(text::concat(name, '=', value));
        all_options += ' ' + value;
    }
    for (const Device& device : devices) add_device(inputs, device);
    const auto folders = include_folders(all_options);
    if (!folders || reads_the_clock(all_options) || text::contains(all_options, "__has_include") ||
        !add_headers(inputs, source, *folders)) {
        return std::nullopt;
    }
    return sha256(discovery::encode(inputs));
}

}  // namespace anycl::runtime
