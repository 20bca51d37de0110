#include "discovery/device_selector.hpp"

#include <algorithm>
#include <optional>

#include "discovery/names.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Indices = std::vector<std::size_t>;

template <typename Predicate>
Indices where(const std::vector<ListedDevice>& offers, Predicate matches) {
    Indices indices;
    for (std::size_t i = 0; i < offers.size(); ++i) {
        if (matches(offers[i])) indices.push_back(i);
    }
    return indices;
}

Indices match_word(std::string_view word, const std::vector<ListedDevice>& offers) {
    const auto lowered = text::lower(word);
    if (lowered == "all") return where(offers, [](const ListedDevice&) { return true; });
    if (const auto type = from_name<DeviceType>(lowered)) {
        return where(offers,
                     [type](const ListedDevice& offer) { return offer.device->type == type; });
    }
    if (const auto index = text::parse<std::size_t>(word)) {
        if (*index < offers.size()) return {*index};
        // "4090" is a model; "7" is an index that is out of range, whatever names hold a 7.
        if (word.size() < 3) return {};
    }
    const auto in = [word](const std::string& name) {
        return text::contains_ignoring_case(name, word);
    };
    return where(offers, [&in](const ListedDevice& offer) {
        // PoCL spells its name out, and is "PoCL" only in its version.
        const bool is_pocl = offer.platform->name == "Portable Computing Language";
        return in(offer.device->name) || in(offer.device->vendor) || in(offer.platform->name) ||
               (is_pocl && in("PoCL"));
    });
}

/// `gpu:1` is the word `gpu` and the position `1`. A lone `rank` is a position without a word.
struct Term {
    explicit Term(std::string_view given) : word(text::trim(given)) {
        const auto colon = word.rfind(':');
        const bool has_colon = colon != std::string_view::npos;
        if (colon == 0) return;
        const auto last = text::trim(has_colon ? word.substr(colon + 1) : word);
        follows_rank = text::lower(last) == "rank";
        if (has_colon) position = text::parse<std::size_t>(last);
        if (follows_rank || position) word = text::trim(word.substr(0, has_colon ? colon : 0));
    }

    std::string_view word;
    std::optional<std::size_t> position;
    bool follows_rank = false;
};

/// Picks the rank's device among those that are not excluded, so that every rank gets one.
Indices match_rank(std::string_view word, const std::vector<ListedDevice>& offers, std::size_t rank,
                   const std::vector<bool>& excluded) {
    auto all = match_word(word.empty() ? "all" : word, offers);
    std::erase_if(all, [&](std::size_t index) { return excluded[index]; });
    if (all.empty()) return {};
    if (word.empty()) {
        // One rank on a CPU would hold up all those on GPUs.
        const auto preference_of = [&](std::size_t index) {
            return preference(*offers[index].device);
        };
        const auto best = preference_of(std::ranges::min(all, {}, preference_of));
        std::erase_if(all, [&](std::size_t index) { return preference_of(index) != best; });
    }
    return {all[rank % all.size()]};
}

Indices match_term(const Term& term, const std::vector<ListedDevice>& offers, std::size_t rank,
                   const std::vector<bool>& excluded) {
    if (term.follows_rank) return match_rank(term.word, offers, rank, excluded);
    if (term.word.empty()) return {};
    auto all = match_word(term.word, offers);
    if (!term.position) return all;
    return *term.position < all.size() ? Indices{all[*term.position]} : Indices{};
}

}  // namespace

bool depends_on_rank(std::string_view selector) {
    return std::ranges::any_of(text::split(selector, ",!"),
                               [](const std::string& part) { return Term(part).follows_rank; });
}

Selection select_devices(std::string_view selector, const std::vector<ListedDevice>& offers,
                         std::size_t rank) {
    const std::vector<bool> none(offers.size());
    auto excluded = none;
    std::vector<std::string> wanted;
    for (const auto& part : text::split(selector, ",")) {
        const auto term = text::trim(part);
        if (term.starts_with('!')) {
            for (const auto index : match_term(Term(term.substr(1)), offers, rank, none))
                excluded[index] = true;
        } else if (!term.empty()) {
            wanted.emplace_back(term);
        }
    }
    if (wanted.empty()) wanted.emplace_back("all");

    Selection selection;
    auto taken = excluded;
    for (std::size_t term = 0; term < wanted.size(); ++term) {
        const auto matches = match_term(Term(wanted[term]), offers, rank, excluded);
        if (matches.empty() && wanted[term] != "all")
            selection.unmatched_terms.push_back(wanted[term]);
        for (const auto index : matches) {
            if (!taken[index]) selection.choices.push_back({index, term});
            taken[index] = true;
        }
    }
    return selection;
}

}  // namespace anycl::discovery
