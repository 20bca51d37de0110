#include "mock/scenario.hpp"

#include <csignal>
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

bool is_armed() {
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
