// Builds the facts about a Mac.
#include "doctor/gather/parts.hpp"
#include "os/accounts.hpp"
#include "os/paths.hpp"

namespace anycl::doctor {

/// `xcrun --show-sdk-path` would tell, but on a Mac without developer tools it opens a dialogue.
std::string find_macos_sdk(const discovery::Host& host) {
    // `xcode-select --switch` records its choice in this link.
    const auto selected = os::link_target(host.root + "/var/db/xcode_select_link");
    for (const auto& tools : Strings{host.environment.get("DEVELOPER_DIR"), selected.value_or(""),
                                     "/Applications/Xcode.app/Contents/Developer",
                                     "/Library/Developer/CommandLineTools"}) {
        for (const char* sdk :
             {"SDKs/MacOSX.sdk", "Platforms/MacOSX.platform/Developer/SDKs/MacOSX.sdk"}) {
            auto path = os::posix_paths.join(tools, sdk);
            if (!tools.empty() && os::is_file(host.root + path + "/usr/lib/libSystem.tbd"))
                return path;
        }
    }
    return {};
}

System describe_macos(const discovery::Host& host, const os::MacosSetup& setup,
                      bool is_translated) {
    return {.release = setup.version,
            .description = "macOS " + setup.version +
                           (setup.is_apple_silicon ? " on Apple silicon" : " on Intel"),
            .is_root = os::user_id() == 0,
            .user = os::user_name(os::user_id()),
            .limits = os::tight_limits(),
            .kind = os::System::macos,
            .is_apple_silicon = setup.is_apple_silicon,
            .is_translated = is_translated,
            .sdk = find_macos_sdk(host)};
}

}  // namespace anycl::doctor
