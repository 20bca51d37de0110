#include "discovery/device_selector.hpp"

#include <algorithm>

#include "discovery/names.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Indices = std::vector<std::size_t>;

template <typename Predicate>
Indices where(const std::vector<Offer>& offers, Predicate matches) {
    Indices indices;
    for (std::size_t i = 0; i < offers.size(); ++i) {
        if (matches(offers[i])) indices.push_back(i);
    }
    return indices;
}

Indices match_word(std::string_view word, const std::vector<Offer>& offers) {
    const auto lowered = text::lower(word);
    if (lowered == "all") return where(offers, [](const Offer&) { return true; });
    if (const auto type = from_name<DeviceType>(lowered)) {
        return where(offers, [type](const Offer& offer) { return offer.device->type == type; });
    }
    if (const auto index = text::parse<std::size_t>(word)) {
        if (*index < offers.size()) return {*index};
        // "4090" is a model; "7" is an index that is out of range, whatever names hold a 7.
        if (word.size() < 3) return {};
    }
    const auto in = [word](const std::string& name) {
        return text::contains_ignoring_case(name, word);
    };
    return where(offers, [&in](const Offer& offer) {
        // PoCL spells its name out, and is "PoCL" only in its version.
        const bool is_pocl = offer.platform->name == "Portable Computing Language";
        return in(offer.device->name) || in(offer.device->vendor) || in(offer.platform->name) ||
               (is_pocl && in("PoCL"));
    });
}

Indices match_term(std::string_view term, const std::vector<Offer>& offers) {
    if (term.empty()) return {};
    const auto colon = term.rfind(':');
    if (colon != std::string_view::npos && colon > 0) {
        if (const auto nth = text::parse<std::size_t>(text::trim(term.substr(colon + 1)))) {
            const auto all = match_word(text::trim(term.substr(0, colon)), offers);
            return *nth < all.size() ? Indices{all[*nth]} : Indices{};
        }
    }
    return match_word(term, offers);
}

}  // namespace

Selection select_devices(std::string_view selector, const std::vector<Offer>& offers) {
    Selection selection;
    std::vector<bool> taken(offers.size());
    std::vector<std::string> wanted;
    for (const auto& part : text::split(selector, ",")) {
        const auto term = text::trim(part);
        if (term.starts_with('!')) {
            for (const auto index : match_term(text::trim(term.substr(1)), offers))
                taken[index] = true;
        } else if (!term.empty()) {
            wanted.emplace_back(term);
        }
    }
    if (wanted.empty()) wanted.emplace_back("all");

    for (std::size_t rank = 0; rank < wanted.size(); ++rank) {
        const auto matches = match_term(wanted[rank], offers);
        if (matches.empty() && wanted[rank] != "all")
            selection.unmatched_terms.push_back(wanted[rank]);
        for (const auto index : matches) {
            if (!taken[index]) selection.choices.push_back({index, rank});
            taken[index] = true;
        }
    }
    return selection;
}

}  // namespace anycl::discovery
