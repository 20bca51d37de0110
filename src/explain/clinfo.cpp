// Reads the platforms and devices that clinfo lists, and says what is odd about them.
#include <algorithm>
#include <array>

#include "explain/readers.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

struct Platform {
    std::string name;
    /// The number of devices. It is unknown where the text was cut short, and in the list of
    /// platforms that clinfo starts with.
    std::optional<std::size_t> count;
    std::vector<std::string> devices;
    Span span;
};

struct Listing {
    std::vector<Platform> platforms;
    bool has_gpu = false;
    /// The number of devices whose type is shown.
    std::size_t types = 0;
};

/// Returns the text that follows a label on its line. A shell may have joined the lines, so the
/// next label ends the value too.
std::string value_after(const NormalizedText& input, Span label) {
    auto rest = input.after(label).substr(0, 160);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n:"), rest.size()));
    for (const char* end : {"\n", "  ", " Number of ", " Platform Name", " Platform Vendor",
                            " Device ", " NULL platform"})
        rest = rest.substr(0, rest.find(end));
    return std::string(text::trim(rest));
}

/// A label starts its line, or follows the tag that --raw puts there. Where a shell has joined the
/// lines, or a log has put a time before each, a label is recognised by its capital letter.
bool is_label(const NormalizedText& input, Span span, bool is_whole_listing) {
    const auto before = input.before(span);
    const auto label = input.source(span);
    if (letters_of(label) == "devices") return before.ends_with('#');
    const auto last = before.find_last_not_of(" \t");
    if (last == std::string_view::npos || text::contains("\n]`", before.substr(last, 1)))
        return true;
    return is_whole_listing && before.ends_with(' ') && label.front() < 'a' &&
           !text::contains(label, "_");
}

enum class Label { platform, count, device, type };

/// Returns the labels in the order of the text. The closing section is left out, as it repeats the
/// devices.
std::vector<std::pair<Span, Label>> labels_in(const Search& search) {
    constexpr std::array lists{"platform label", "count label", "device label", "type label"};
    const auto closing = search.find(table().words.at("closing label"));
    const bool is_whole = search.contains(table().words.at("opening label"));
    std::vector<std::pair<Span, Label>> labels;
    for (std::size_t i = 0; i < lists.size(); ++i) {
        for (const Span span : search.find(table().words.at(lists.at(i)))) {
            if ((closing.empty() || span.end < closing.front().end) &&
                is_label(search.input(), span, is_whole))
                labels.emplace_back(span, static_cast<Label>(i));
        }
    }
    std::ranges::sort(labels, {}, [](const auto& label) { return label.first.begin; });
    return labels;
}

Listing read_long_form(const Search& search) {
    Listing listing;
    auto& platforms = listing.platforms;
    for (const auto& [span, label] : labels_in(search)) {
        auto value = value_after(search.input(), span);
        if (label == Label::platform) {
            platforms.push_back({.name = value, .span = span});
        } else if (label == Label::count) {
            if (platforms.empty() || platforms.back().count) platforms.emplace_back();
            platforms.back().count = text::parse<std::size_t>(value);
            platforms.back().span = span;
        } else if (label == Label::type) {
            ++listing.types;
            if (text::contains(value, "GPU")) listing.has_gpu = true;
        } else if (!platforms.empty() && !value.empty()) {
            platforms.back().devices.push_back(std::move(value));
        }
    }
    std::erase_if(platforms, [](const auto& platform) {
        return !platform.count ||
               (platform.name.empty() && platform.count != 0U && platform.devices.empty());
    });
    return listing;
}

/// Returns the name in "Platform #0: NAME", if the line has that form.
std::optional<std::string> numbered_name(std::string_view line, std::string_view label) {
    if (!line.starts_with(label)) return std::nullopt;
    const auto colon = line.find_first_not_of("0123456789", label.size());
    if (colon == label.size() || colon == std::string_view::npos || line[colon] != ':')
        return std::nullopt;
    return std::string(text::trim(line.substr(colon + 1, 80)));
}

/// Reads the output of clinfo -l, which shows no device types.
Listing read_short_form(const NormalizedText& input) {
    Listing listing;
    auto& platforms = listing.platforms;
    for (auto rest = input.text(); !rest.empty();) {
        auto line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        line.remove_prefix(std::min(line.find_first_not_of(" `+-|"), line.size()));
        if (const auto name = numbered_name(line, "Platform #")) {
            platforms.push_back({.name = *name, .count = 0, .span = input.span_of(line)});
        } else if (const auto device = numbered_name(line, "Device #");
                   device && !platforms.empty()) {
            platforms.back().devices.push_back(*device);
            ++*platforms.back().count;
        } else if (!platforms.empty() && platforms.back().count == 0U &&
                   line.starts_with("Device ")) {
            // This list comes from another program, which formats its devices differently.
            return {};
        }
    }
    return listing;
}

bool is_processor(const std::string& device) {
    return std::ranges::any_of(
        std::array{"pthread", "cpu", "llvmpipe", "processor", "emulation", "simulator"},
        [&device](const char* sign) { return text::contains_ignoring_case(device, sign); });
}

bool has_only_processors(const Listing& listing) {
    if (listing.types > 0) return !listing.has_gpu;
    return std::ranges::all_of(listing.platforms, [](const Platform& platform) {
        return platform.devices.size() == platform.count &&
               std::ranges::all_of(platform.devices, is_processor);
    });
}

/// People paste the start of a listing, and a GPU may be in the rest.
bool may_hide_a_gpu(const Listing& listing) {
    std::size_t devices = 0;
    for (const auto& platform : listing.platforms) devices += platform.count.value_or(0);
    return !listing.has_gpu && listing.types > 0 && listing.types < devices;
}

bool repeats_a_platform(const std::vector<Platform>& platforms) {
    std::vector<std::pair<std::string, std::vector<std::string>>> full;
    for (const auto& platform : platforms) {
        if (!platform.devices.empty()) full.emplace_back(platform.name, platform.devices);
    }
    std::ranges::sort(full);
    return std::ranges::adjacent_find(full) != full.end();
}

std::string_view key_for(const Listing& listing) {
    const auto empty = std::ranges::count(listing.platforms, 0U, &Platform::count);
    if (empty == std::ssize(listing.platforms)) return "no-device";
    if (repeats_a_platform(listing.platforms)) return "platform-twice";
    if (may_hide_a_gpu(listing)) return "cut-short";
    if (has_only_processors(listing)) return empty == 0 ? "no-gpu" : "no-gpu-and-empty-platform";
    return empty == 0 ? "devices" : "empty-platform";
}

std::vector<std::string> summary_of(const std::vector<Platform>& platforms) {
    constexpr std::size_t most = 16;
    std::vector<std::string> lines;
    for (auto platform : platforms) {
        if (platform.name.empty() || lines.size() == most) continue;
        if (platform.devices.size() > most) platform.devices.clear();
        lines.push_back(text::concat(
            platform.name, ": ",
            platform.count == 0U ? "no device" : text::counted(*platform.count, "device"),
            platform.devices.empty() ? "" : ", " + text::join(platform.devices, ", ")));
    }
    return lines;
}

}  // namespace

SymptomMatches read_clinfo(const Search& search) {
    auto listing = read_long_form(search);
    if (listing.platforms.empty()) listing = read_short_form(search.input());
    if (listing.platforms.empty()) return {};
    const auto empty = std::ranges::find(listing.platforms, 0U, &Platform::count);
    return {{.symptom = table().find(key_for(listing)),
             .span = (empty == listing.platforms.end() ? listing.platforms.front() : *empty).span,
             .details = summary_of(listing.platforms),
             .weight = search.input().letters().size()}};
}

}  // namespace anycl::explain
