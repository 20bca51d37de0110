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

bool is_absent_from_macos(std::string_view path) {
    return lies_in(text::lower(path), {"/usr/lib/libopencl", "/usr/lib/libpocl"});
}

bool is_known_macos_library(std::string_view path) {
    constexpr std::string_view libraries =
        "System System.B archive archive.2 blas bz2 bz2.1.0 c c++ c++.1 c++abi cblas charset "
        "charset.1 compression cups cups.2 curl curl.4 dl edit edit.3 expat expat.1 ffi iconv "
        "iconv.2 icucore icucore.A lapack lzma lzma.5 m ncurses ncurses.5.4 objc objc.A pthread "
        "resolv resolv.9 sqlite3 util xml2 xml2.2 xslt xslt.1 z z.1";
    constexpr std::string_view frameworks =
        "AVFoundation Accelerate AppKit ApplicationServices AudioToolbox Carbon Cocoa CoreAudio "
        "CoreFoundation CoreGraphics CoreServices CoreText CoreVideo Foundation GLUT IOKit "
        "IOSurface Metal OpenAL OpenCL OpenGL QuartzCore Security SystemConfiguration";
    const auto is_listed = [&](std::string_view prefix, std::string_view names,
                               std::string_view suffix) {
        if (!path.starts_with(prefix)) return false;
        const auto rest = path.substr(prefix.size());
        return text::contains(rest, suffix) &&
               text::has_word(names, rest.substr(0, rest.find(suffix)));
    };
    return path.starts_with("/usr/lib/swift/libswift") ||
           is_listed("/usr/lib/lib", libraries, ".dylib") ||
           is_listed("/System/Library/Frameworks/", frameworks, ".framework/");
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
