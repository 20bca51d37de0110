#include "cli/run_on_windows.hpp"

#include "discovery/installation.hpp"
#include "discovery/settings.hpp"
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

/// Of any release and word size. No other loader knows our variables.
bool holds_our_loader(const std::string& folder) {
    const auto file = os::read_file(os::join(folder, loader_file), 64 << 20);
    return text::contains(file.value, discovery::variable::probe_timeout);
}

std::string advise(const std::string& obstacle, const std::string& command) {
    return text::concat("Windows gives it anycl's ", loader_file, " only as a copy beside it, as ",
                        obstacle, "\n  fix: ", command);
}

std::string copy_command(const std::string& from, const std::string& to) {
    // /-Y asks before it replaces a DLL that the program has brought.
    const auto copy = [&](std::string_view file) {
        return text::concat("copy /-Y ", cmd_quote(os::join(from, file)), ' ', cmd_quote(to));
    };
    return copy(loader_file) + " && " + copy(helper_file);
}

std::string advice_for_other_word_size(const std::string& folder) {
    const int bits = sizeof(void*) == 8 ? 32 : 64;
    const auto zip = text::concat("anycl-" ANYCL_VERSION "-win", bits, ".zip");
    return advise(
        text::concat("it is not a ", sizeof(void*) * 8, "-bit x86 program, as this anycl.exe is"),
        text::concat("tar -xkf ", zip, " -C ", cmd_quote(folder), ' ', loader_file, ' ',
                     helper_file, "\n  or run it with the anycl.exe of ", zip));
}

}  // namespace

os::StartFailure run_on_windows(const std::vector<std::string>& arguments,
                                os::Environment environment) {
    const auto loader = discovery::find_own_file(loader_file);
    if (loader.empty()) {
        throw std::runtime_error(
            text::concat(loader_file, " is missing beside this program; install anycl again"));
    }
    const auto program = os::find_program(arguments.front(), environment);
    if (program.empty()) return {true, "there is no such program"};
    const auto folder = os::parent(os::absolute_path(program));
    auto words = arguments;
    words.front() = program;
    // For what looks a DLL up by itself, as Python's ctypes does.
    environment.prepend("PATH", os::parent(loader));

    std::string advice;
    if (os::is_executable(program) &&
        os::inspect_library(program).state == os::LibraryFile::State::foreign) {
        advice = advice_for_other_word_size(folder);
    } else {
        auto failure = os::replace_process(words, environment, loader);
        if (!failure.refuses_dll) return failure;
        advice = advise(failure.reason, copy_command(os::parent(loader), folder));
    }
    if (holds_our_loader(folder)) return os::replace_process(words, environment);
    return {.reason = advice};
}

}  // namespace anycl::cli
