// The subscripts of einsum(), parsed and checked against the shapes of the operands.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <anycl/array/dims.hpp>

namespace anycl::engine {

/// A label is the number of a letter, or of one axis of an ellipsis. These are an array's labels,
/// one for each axis.
using Labels = Dims;
/// A set of labels, with one bit for each.
using LabelSet = std::uint64_t;
inline constexpr std::size_t max_labels = 64;

constexpr LabelSet label_bit(std::int64_t label) { return LabelSet{1} << label; }
LabelSet label_set(const Labels& labels);
/// Returns the labels that are in the set, in their order.
Labels labels_in(const Labels& labels, LabelSet set);

class Subscripts {
public:
    Subscripts(std::string_view text, const std::vector<Shape>& shapes);

    const std::vector<Labels>& inputs() const { return inputs_; }
    const Labels& output() const { return output_; }
    std::int64_t length_of(std::int64_t label) const {
        return lengths_[static_cast<std::size_t>(label)];
    }
    /// Returns the subscripts of a slab, in which this axis is shorter.
    Subscripts with_length(std::int64_t label, std::int64_t length) const;
    /// Returns the lengths of the labels' axes, after broadcasting.
    Shape shape_of(const Labels& labels) const;
    /// Returns the number of elements that the labels span, which may exceed any integer.
    double size_of(LabelSet labels) const;
    char name_of(std::int64_t label) const { return names_[static_cast<std::size_t>(label)]; }

private:
    struct Term;

    void add_input(const Term& term, const Shape& shape);
    void add_axis(std::int64_t label, std::int64_t length);
    void set_output(const Term& term);
    void infer_output();

    std::vector<Labels> inputs_;
    Labels output_;
    /// Each label has its letter here. The first labels are those of the ellipsis, with a dot.
    std::string names_;
    std::size_t ellipsis_axes_ = 0;
    std::array<std::int64_t, max_labels> lengths_;
};

}  // namespace anycl::engine
