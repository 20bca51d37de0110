#include "cli/run_on_windows.hpp"

#include "cli/own_files.hpp"
#include "discovery/installation.hpp"
#include "os/files.hpp"
#include "os/library_file.hpp"
#include "os/paths.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using discovery::helper_file;
using discovery::loader_file;
using text::cmd_quote;

std::string advise(const std::string& obstacle, const std::string& command) {
    return text::concat("Windows gives it anycl's ", loader_file, " only as a copy beside it, as ",
                        obstacle, "\n  fix: ", command);
}

std::string copy_command(const std::string& from, const std::string& to) {
    // The standalone command's unpacked files are only a cache, so the fix does not copy from
    // there.
    if (discovery::is_standalone()) return own_command() + " unpack " + cmd_quote(to);
    // /-Y asks before it replaces a DLL that the program has brought.
    const auto copy = [&](std::string_view file) {
        return text::concat("copy /-Y ", cmd_quote(os::join(from, file)), ' ', cmd_quote(to));
    };
    return copy(loader_file) + " && " + copy(helper_file);
}

std::string advice_for_other_word_size(const std::string& folder) {
    const int bits = sizeof(void*) == 8 ? 32 : 64;
    const auto obstacle =
        text::concat("it is not a ", sizeof(void*) * 8, "-bit x86 program, as this anycl.exe is");
    if (discovery::is_standalone()) {
        const auto other = bits == 32 ? "anycl-windows-x86.exe" : "anycl-windows-x86_64.exe";
        return advise(obstacle, text::concat(other, " unpack ", cmd_quote(folder),
                                             "\n  or run it with ", other));
    }
    const auto zip = text::concat("anycl-" ANYCL_VERSION "-win", bits, ".zip");
    return advise(obstacle,
                  text::concat("tar -xkf ", zip, " -C ", cmd_quote(folder), ' ', loader_file, ' ',
                               helper_file, "\n  or run it with the anycl.exe of ", zip));
}

}  // namespace

os::StartFailure run_on_windows(const std::vector<std::string>& arguments,
                                os::Environment environment, const Starter& start) {
    const auto loader = os::join(loader_folder(environment), loader_file);
    const auto program = os::find_program(arguments.front(), environment);
    if (program.empty()) return {true, "there is no such program"};
    const auto folder = os::parent(os::absolute_path(program));
    auto words = arguments;
    words.front() = program;
    // PATH serves code that looks a DLL up by itself, as Python's ctypes does.
    environment.prepend("PATH", os::parent(loader));

    std::string advice;
    if (os::is_executable(program) &&
        os::inspect_library(program).state == os::LibraryFile::State::foreign) {
        advice = advice_for_other_word_size(folder);
    } else {
        auto failure = start(words, environment, loader);
        if (!failure.refuses_dll) return failure;
        advice = advise(failure.reason, copy_command(os::parent(loader), folder));
    }
    if (is_file_of_anycl(os::join(folder, loader_file))) return start(words, environment, {});
    return {.reason = advice};
}

}  // namespace anycl::cli
