#include "support/sandbox.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include <gtest/gtest.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"

namespace fs = std::filesystem;

void anycl::os::PrintTo(const Completion& completion, std::ostream* stream) {
    constexpr const char* ends[] = {"not started", "exited", "signalled", "timed out"};
    *stream << ends[static_cast<int>(completion.end)] << ' ' << completion.code
            << "\noutput: " << completion.output << "\nerrors: " << completion.errors;
}

namespace anycl::test {

namespace {

/// CI installs everything, so there a skip would hide a fault.
[[noreturn]] void give_up_without(const std::string& what) {
    const auto message = what + " is not installed";
    if (os::current_environment().has("CI")) throw std::runtime_error(message);
    [&message] { GTEST_SKIP() << message; }();
    throw testing::AssertionException(
        {testing::TestPartResult::kSkip, __FILE__, __LINE__, message.c_str()});
}

}  // namespace

Sandbox::Sandbox() : root_(fs::canonical(fs::temp_directory_path()) / "anycl-test-XXXXXX") {
    if (!mkdtemp(root_.data())) throw std::runtime_error("cannot create " + root_);
    // Some tests run programs as another user.
    fs::permissions(root_, fs::perms(0755));
    const auto inherited = os::current_environment();
    environment.set("PATH", inherited.get("PATH"));
    // Real drivers leak, and a report would change the exit status of the program under test.
    if (sanitized) environment.set("ASAN_OPTIONS", "detect_leaks=0");
    environment.set("HOME", folder("home"));
    // The cache is shared, so that PoCL compiles each kernel once for all tests.
    environment.set("POCL_CACHE_DIR", ANYCL_BUILD_DIR "/test-cache/pocl");
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string Sandbox::path(std::string_view name) const { return os::join(root_, name); }

std::string Sandbox::prepare(std::string_view name) const {
    fs::create_directories(os::parent(path(name)));
    return path(name);
}

std::string Sandbox::folder(std::string_view name) const {
    fs::create_directories(path(name));
    return path(name);
}

std::string Sandbox::write(std::string_view name, std::string_view bytes) const {
    std::ofstream(prepare(name), std::ios::binary) << bytes;
    return path(name);
}

std::string Sandbox::copy(const std::string& source, std::string_view name) const {
    fs::copy_file(source, prepare(name), fs::copy_options::overwrite_existing);
    return path(name);
}

std::string Sandbox::link(const std::string& target, std::string_view name) const {
    fs::create_symlink(target, prepare(name));
    return path(name);
}

std::string Sandbox::compile(std::string_view name, std::string_view source,
                             const std::vector<std::string>& flags) const {
    std::vector<std::string> command{ANYCL_C_COMPILER, "-fPIC", "-o", prepare(name),
                                     write("sources/" + os::file_name(name) + ".c", source)};
    command.insert(command.end(), flags.begin(), flags.end());
    const auto result = os::run({command, os::current_environment()});
    if (!result.succeeded()) throw std::runtime_error("cannot compile a fixture: " + result.errors);
    return path(name);
}

os::Completion Sandbox::run(std::vector<std::string> arguments) const {
    const auto program = os::find_program(arguments.front(), environment);
    if (program.empty()) give_up_without(arguments.front());
    arguments.front() = program;
    return os::run({arguments, environment, os::Seconds(200)});
}

std::string read(const std::string& path) {
    auto contents = os::read_file(path, 1 << 30);
    if (!contents) throw std::runtime_error(path + ' ' + contents.error);
    return std::move(contents.value);
}

}  // namespace anycl::test
