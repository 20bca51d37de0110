// The operands and the intermediate results of einsum().
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <anycl/array/array.hpp>

#include "algorithms/contractions/subscripts.hpp"
#include "array/axes.hpp"

namespace anycl::engine {

/// An array with a label for each axis.
struct LabelledArray {
    /// Returns a view with one axis for each of `wanted`. That is the diagonal of the axes with
    /// this label, or has length 1 if there is none. Axes with other labels must have length 1.
    Array along(const Labels& wanted) const {
        if (wanted == labels) return array;
        Shape shape = Shape::filled(wanted.size(), 1);
        Strides strides = Strides::filled(wanted.size(), 0);
        for (std::size_t axis = 0; axis < labels.size(); ++axis) {
            const std::int64_t* found = std::ranges::find(wanted, labels[axis]);
            if (found == wanted.end()) continue;
            shape[found - wanted.begin()] = array.shape()[axis];
            strides[found - wanted.begin()] += array.strides()[axis];
        }
        return array.as_strided(shape, strides);
    }

    /// Returns the labels in the set, ordered so that their axes most likely merge without a copy.
    Labels in_memory_order(LabelSet set) const {
        Labels chosen = labels_in(labels, set);
        std::ranges::sort(chosen, {}, [&](std::int64_t label) {
            const std::int64_t axis = std::ranges::find(labels, label) - labels.begin();
            return std::pair(-std::abs(array.strides()[axis]), axis);
        });
        return chosen;
    }

    /// Returns a view of a range of this label's axis, or all of an array that lacks it.
    LabelledArray slab(std::int64_t label, Slice range) const {
        const std::int64_t* found = std::ranges::find(labels, label);
        if (found == labels.end()) return *this;
        return {slice_along(array, static_cast<std::size_t>(found - labels.begin()), range),
                labels};
    }

    LabelSet set() const { return label_set(labels); }

    Array array;
    Labels labels;
};

}  // namespace anycl::engine
