#include "algorithms/contractions/subscripts.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "array/errors.hpp"

namespace anycl::engine {

/// The subscripts of one operand, or of the result.
struct Subscripts::Term {
    explicit Term(std::string_view text) {
        while (!text.empty()) {
            const char next = text[0];
            if (text.starts_with("...") && !ellipsis) {
                ellipsis = letters.size();
                text.remove_prefix(2);
            } else if ((next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z')) {
                letters += next;
            } else if (next != ' ') {
                refuse(ErrorKind::value, "einsum's subscripts are letters and one '...' for each ",
                       "array, but got '", text, "'");
            }
            text.remove_prefix(1);
        }
    }

    /// Returns the labels, given one for each letter. The ellipsis has those from `first` to `end`.
    Labels with_ellipsis(Labels labels, std::size_t first, std::size_t end) const {
        while (end > first) labels.insert(ellipsis.value_or(0), static_cast<std::int64_t>(--end));
        return labels;
    }

    std::string letters;
    /// This many letters precede the ellipsis.
    std::optional<std::size_t> ellipsis;
};

LabelSet label_set(const Labels& labels) {
    LabelSet set = 0;
    for (const std::int64_t label : labels) set |= label_bit(label);
    return set;
}

Labels labels_in(const Labels& labels, LabelSet set) {
    Labels chosen;
    for (const std::int64_t label : labels) {
        if (set & label_bit(label)) chosen.push_back(label);
    }
    return chosen;
}

Subscripts::Subscripts(std::string_view text, const std::vector<Shape>& shapes) {
    const std::size_t arrow = text.find("->");
    std::string_view rest = text.substr(0, arrow);
    const auto count = static_cast<std::size_t>(std::ranges::count(rest, ',')) + 1;
    if (count != shapes.size()) {
        refuse(ErrorKind::value, "the subscripts '", text, "' describe ",
               text::counted(count, "operand"), ", but einsum got ", shapes.size());
    }

    std::vector<Term> terms;
    terms.reserve(count);
    for (const Shape& shape : shapes) {
        const std::string_view own = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(own.size() + 1, rest.size()));
        const Term& term = terms.emplace_back(own);
        const std::size_t named = term.letters.size();
        if (named > shape.size() || (named < shape.size() && !term.ellipsis)) {
            refuse(ErrorKind::value, "the subscripts '", own, "' do not fit operand ",
                   terms.size() - 1, ", which has ", text::counted(shape.size(), "dimension"));
        }
        ellipsis_axes_ = std::max(ellipsis_axes_, shape.size() - named);
    }

    names_.assign(ellipsis_axes_, '.');
    lengths_.fill(1);
    inputs_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) add_input(terms[i], shapes[i]);
    if (arrow == std::string_view::npos) {
        infer_output();
    } else {
        set_output(Term(text.substr(arrow + 2)));
    }
}

void Subscripts::add_input(const Term& term, const Shape& shape) {
    Labels labels;
    for (const char letter : term.letters) {
        if (names_.find(letter) == std::string::npos) names_ += letter;
        labels.push_back(static_cast<std::int64_t>(names_.find(letter)));
    }
    if (names_.size() > max_labels)
        refuse(ErrorKind::value, "einsum takes at most ", max_labels, " different axes");
    const std::size_t unnamed = shape.size() - labels.size();
    labels = term.with_ellipsis(labels, ellipsis_axes_ - unnamed, ellipsis_axes_);

    for (std::size_t axis = 0; axis < labels.size(); ++axis) {
        const std::int64_t label = labels[axis];
        const std::int64_t first = shape[std::ranges::find(labels, label) - labels.begin()];
        if (first != shape[axis]) {
            refuse(ErrorKind::value, "the diagonal '", name_of(label), "' of operand ",
                   inputs_.size(), " runs over axes of the lengths ", first, " and ", shape[axis]);
        }
        add_axis(label, shape[axis]);
    }
    inputs_.push_back(labels);
}

void Subscripts::add_axis(std::int64_t label, std::int64_t length) {
    std::int64_t& known = lengths_[static_cast<std::size_t>(label)];
    if (known == 1) known = length;
    if (length == 1 || length == known) return;
    refuse(ErrorKind::value, "the operands cannot be broadcast together: the axis '",
           name_of(label), "' has the length ", length, " in operand ", inputs_.size(), ", and ",
           known, " in an earlier one");
}

void Subscripts::set_output(const Term& term) {
    if (ellipsis_axes_ > 0 && !term.ellipsis)
        refuse(ErrorKind::value, "the operands have axes in '...', so the output needs '...' too");
    for (const char letter : term.letters) {
        if (names_.find(letter) == std::string::npos)
            refuse(ErrorKind::value, "the output's subscript '", letter, "' is in no operand");
        if (std::ranges::count(term.letters, letter) > 1)
            refuse(ErrorKind::value, "the output has the subscript '", letter, "' more than once");
        output_.push_back(static_cast<std::int64_t>(names_.find(letter)));
    }
    output_ = term.with_ellipsis(output_, 0, ellipsis_axes_);
}

void Subscripts::infer_output() {
    LabelSet seen = 0;
    LabelSet repeated = 0;
    for (const Labels& input : inputs_) {
        for (const std::int64_t label : input) {
            repeated |= seen & label_bit(label);
            seen |= label_bit(label);
        }
    }
    for (std::int64_t label = 0; label < std::ssize(names_); ++label) {
        if (name_of(label) == '.' || !(repeated & label_bit(label))) output_.push_back(label);
    }
    std::ranges::sort(output_.begin() + ellipsis_axes_, output_.end(), {},
                      [&](std::int64_t label) { return name_of(label); });
}

Subscripts Subscripts::with_length(std::int64_t label, std::int64_t length) const {
    Subscripts shortened = *this;
    shortened.lengths_[static_cast<std::size_t>(label)] = length;
    return shortened;
}

Shape Subscripts::shape_of(const Labels& labels) const {
    Shape shape;
    for (const std::int64_t label : labels) shape.push_back(length_of(label));
    return shape;
}

double Subscripts::size_of(LabelSet labels) const {
    double size = 1;
    for (; labels != 0; labels &= labels - 1)
        size *= static_cast<double>(length_of(std::countr_zero(labels)));
    return size;
}

}  // namespace anycl::engine
