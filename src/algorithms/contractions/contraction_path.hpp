// Chooses the order in which einsum() contracts its operands.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include <anycl/array/contractions.hpp>

#include "algorithms/contractions/subscripts.hpp"

namespace anycl::engine {

/// Storing an element and loading it again takes about as long as so many products. This weight
/// keeps the intermediate results small.
inline constexpr double products_per_stored_element = 16;

inline LabelSet union_of(const std::vector<LabelSet>& sets) {
    return std::accumulate(sets.begin(), sets.end(), LabelSet{0}, std::bit_or());
}

/// Returns a cheap path in which each step takes two operands, or else the only one.
ContractionPath choose_path(const Subscripts& subscripts, const std::vector<LabelSet>& operands,
                            LabelSet output);
/// Refuses a path that names an absent operand, or does not end in one result.
void check_path(const ContractionPath& path, std::size_t operands);

/// Takes the operands of one step out of the list, and returns them.
template <typename Item>
std::vector<Item> take_step(std::vector<Item>& items, std::vector<std::int64_t> positions) {
    std::ranges::sort(positions);
    std::vector<Item> taken;
    for (const std::int64_t position : positions) {
        const auto item = items.begin() + (position - std::ssize(taken));
        taken.push_back(std::move(*item));
        items.erase(item);
    }
    return taken;
}

}  // namespace anycl::engine
