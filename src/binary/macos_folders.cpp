#include "binary/macos_folders.hpp"

#include <algorithm>
#include <initializer_list>

#include "text/strings.hpp"

namespace anycl::binary {
namespace {

bool lies_in(std::string_view path, std::initializer_list<std::string_view> folders) {
    return std::ranges::any_of(folders, [&](auto folder) { return path.starts_with(folder); });
}

/// The user's own files appear below /System too.
bool is_on_data_volume(std::string_view path) { return path.starts_with("/System/Volumes/Data/"); }

}  // namespace

bool is_macos_system_path(std::string_view path) {
    return lies_in(path, {"/usr/lib/", "/System/"}) && !is_on_data_volume(path);
}

bool is_known_macos_library(std::string_view path) {
    constexpr std::string_view libraries =
        "System archive blas bsm bz2 c c++ c++abi cblas charset compression cups curl dl edit "
        "exslt expat ffi form iconv icucore lapack lzma m ncurses objc pam panel pcap pthread "
        "resolv sandbox sasl2 sqlite3 util xar xml2 xslt z";
    constexpr std::string_view frameworks =
        "AVFoundation Accelerate AppKit ApplicationServices AudioToolbox Carbon Cocoa CoreAudio "
        "CoreFoundation CoreGraphics CoreServices CoreText CoreVideo Foundation GLUT IOKit "
        "IOSurface Metal OpenAL OpenCL OpenGL QuartzCore Security SystemConfiguration";
    const auto is_listed = [&](std::string_view prefix, std::string_view names) {
        if (!path.starts_with(prefix)) return false;
        const auto rest = path.substr(prefix.size());
        return text::has_word(names, rest.substr(0, rest.find('.')));
    };
    return path.starts_with("/usr/lib/swift/libswift") ||
           (is_listed("/usr/lib/lib", libraries) && path.ends_with(".dylib")) ||
           is_listed("/System/Library/Frameworks/", frameworks);
}

bool is_macos_owner_path(std::string_view path) {
    return lies_in(path,
                   {"/opt/", "/usr/local/", "/Library/", "/Applications/", "/Users/", "/Volumes/"});
}

bool is_protected_macos_program(std::string_view path) {
    return lies_in(path, {"/bin/", "/sbin/", "/usr/", "/System/"}) &&
           !path.starts_with("/usr/local/") && !is_on_data_volume(path);
}

}  // namespace anycl::binary
