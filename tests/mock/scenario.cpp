#include "mock/scenario.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "mock/system.hpp"
#include "os/files.hpp"
#include "os/library.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::mock {
namespace {

std::vector<std::string> read_entries() {
    const os::InputFile file(os::own_module_path());
    const auto tail = file.read(file.size() - 16, 16).value;
    const auto digits = tail.substr(tail.rfind(scenario_end) + 1);
    const auto size = text::parse<std::size_t>(digits).value_or(0);
    return text::split(file.read(file.size() - digits.size() - 1 - size, size).value,
                       {&entry_end, 1});
}

/// Returns whether this driver is the first in the process to ask for the group.
bool is_first_of(const std::string& group) {
    const auto mark = "MOCK_GROUP_" + group;
    const auto own_mark = mark + text::checksum(os::own_module_path());
    if (std::getenv(mark.c_str())) return std::getenv(own_mark.c_str()) != nullptr;
    set_variable(mark);
    set_variable(own_mark);
    return true;
}

bool has_memory(std::size_t mebibytes) {
    // The compiler must not leave the allocation out.
    void* volatile block = std::malloc(mebibytes << 20);
    const bool has_got_it = block != nullptr;
    std::free(block);
    if (!has_got_it) os::write_error("mock: out of memory\n");
    return has_got_it;
}

bool is_armed() {
    // With traces_to(), the driver fails in this many processes and then works.
    if (const auto loads = text::parse<std::size_t>(setting("for-loads")))
        return text::split(os::read_file(setting("trace"), 1 << 20).value, "\n").size() <= *loads;
    if (has("while-file")) return os::exists(setting("while-file"));
    return !has("while-variable") || std::getenv(setting("while-variable").c_str()) != nullptr;
}

}  // namespace

std::vector<std::string> settings(std::string_view key) {
    static const auto* const entries = new std::vector(read_entries());
    std::vector<std::string> values;
    for (const auto& entry : *entries) {
        if (entry.starts_with(text::concat(key, '=')))
            values.push_back(entry.substr(key.size() + 1));
    }
    return values;
}

std::string setting(std::string_view key, const std::string& otherwise) {
    const auto values = settings(key);
    return values.empty() ? otherwise : values.back();
}

bool finds_what_it_needs() {
    if (has("prints")) os::write_error(setting("prints") + '\n');
    if (has("tries-library")) os::Library::open(setting("tries-library"));
    const auto is_set = [](const std::string& name) {
        return std::getenv(name.c_str()) != nullptr;
    };
    const auto memory = text::parse<std::size_t>(setting("needs-memory"));
    return std::ranges::all_of(settings("needs-variable"), is_set) && opens_files("needs-file") &&
           (!has("needs-library") || os::Library::open(setting("needs-library"))) &&
           (!memory || has_memory(*memory)) &&
           (!has("yields-to") || is_first_of(setting("yields-to")));
}

bool opens_files(std::string_view key) {
    return std::ranges::all_of(settings(key), [](const std::string& path) {
        std::FILE* file = std::fopen(path.c_str(), path.starts_with("/dev/") ? "r+" : "a");
        return file && std::fclose(file) == 0;
    });
}

void claim_group(std::string_view key) {
    if (!has(key) || is_first_of(setting(key))) return;
    os::write_error("CommandLine Error: Option 'h' registered more than once!\n");
    std::abort();
}

bool misbehave(std::string_view stage, const std::string& device) {
    const auto key = text::concat("fails-", stage);
    const auto how = setting(key + device, setting(key));
    if (how.empty() || !is_armed()) return false;
    if (how == "error") return true;
    os::write_error(text::concat("mock: last words at ", stage, '\n'));
    if (how == "crash") die_of(SIGSEGV);
    if (how == "abort") die_of(SIGABRT);
    if (how == "exit") std::_Exit(0);
    if (how == "throw") throw std::runtime_error("thrown by the mock");
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace anycl::mock
