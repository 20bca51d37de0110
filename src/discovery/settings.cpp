#include "discovery/settings.hpp"

#include "discovery/device_selector.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

std::optional<bool> parse_switch(std::string_view value) {
    const auto word = text::lower(value);
    if (text::has_word("1 t true yes on", word)) return true;
    if (text::has_word("0 f false no off", word)) return false;
    return std::nullopt;
}

/// This avoids strtod, which would follow the host program's locale.
std::optional<os::Seconds> parse_seconds(std::string_view value) {
    const auto point = std::min(value.find('.'), value.size());
    const auto fraction = value.substr(std::min(point + 1, value.size()));
    const auto digits = text::parse<std::uint64_t>(text::concat(value.substr(0, point), fraction));
    if (!digits || *digits == 0) return std::nullopt;
    auto seconds = static_cast<double>(*digits);
    for (std::size_t i = 0; i < fraction.size(); ++i) seconds /= 10;
    return os::Seconds(seconds);
}

/// cmd keeps the quotes of `set NAME="a b"`.
std::string bare_value(const os::Environment& environment, std::string_view name) {
    return std::string(text::unquoted(environment.get(name)));
}

std::string find_cache_folder(const os::Environment& environment) {
    if (const auto own = bare_value(environment, variable::cache_folder); !own.empty()) {
        return os::absolute_path(own);
    }
    if (os::is_windows()) {
        const auto local = environment.get("LOCALAPPDATA");
        return os::is_absolute(local) ? os::join(local, "anycl") : std::string();
    }
    // The XDG specification has relative paths ignored.
    if (const auto xdg = environment.get("XDG_CACHE_HOME"); os::is_absolute(xdg)) {
        return os::join(xdg, "anycl");
    }
    const auto home = environment.get("HOME");
    if (!os::is_absolute(home)) return {};
    return os::join(home, os::is_macos() ? "Library/Caches/anycl" : ".cache/anycl");
}

}  // namespace

Settings::Settings(const os::Environment& environment)
    : probing(environment.has(variable::probing)),
      sanitizing(!environment.get(variable::sanitize_to).empty()),
      sort_platforms(environment.get(variable::platform_sort) != "none"),
      devices(bare_value(environment, variable::devices)),
      cache_folder(find_cache_folder(environment)) {
    const auto read = [&](const char* name, auto& setting, auto parse, std::string_view expected) {
        const std::string value = bare_value(environment, name);
        if (value.empty()) return false;
        const auto parsed = parse(value);
        if (parsed) {
            setting = *parsed;
        } else {
            problems.push_back(
                text::concat(name, '=', value, " is ignored: it must be ", expected));
        }
        return parsed.has_value();
    };
    read(variable::interpreter, interpreter, parse_switch, "1 or 0");
    read(variable::log, log, parse_switch, "1 or 0");
    read(variable::fusion, fusion, parse_switch, "1 or 0");
    read(variable::quiet, quiet, parse_switch, "1 or 0");
    read(variable::strict, strict, parse_switch, "1 or 0");
    read(variable::probe_timeout, probe_timeout, parse_seconds, "a number of seconds above 0");
    const auto parse_index = [](std::string_view value) { return text::parse<std::size_t>(value); };
    read(variable::default_platform, default_platform, parse_index, "a platform's index");

    if (depends_on_rank(devices)) {
        local_rank.emplace();
        for (const char* name : local_rank_variables) {
            if (!read(name, local_rank->number, parse_index, "a rank, counted from 0")) continue;
            local_rank->variable = name;
            break;
        }
    }

    // Whoever asks another loader for its log wants ours too.
    const auto debug = environment.get(variable::ocl_icd_debug);
    log = log || (!debug.empty() && debug != "0") ||
          parse_switch(environment.get(variable::khronos_trace)).value_or(false);
}

}  // namespace anycl::discovery
