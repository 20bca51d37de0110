// Lays an array out in nested brackets, and transfers only the elements that are shown.
#include <anycl/array/printing.hpp>

#include "array/printing/number_format.hpp"

namespace anycl {
namespace {

// These are NumPy's default print options.
constexpr std::int64_t summary_threshold = 1000;
constexpr std::int64_t edge_items = 3;
constexpr std::size_t line_width = 75;

class ArrayPrinter {
public:
    explicit ArrayPrinter(const Array& array)
        : shape_(array.shape()), is_summary_(array.size() > summary_threshold) {
        std::vector<std::byte> bytes;
        read_shown(array, bytes);
        elements_ = format_elements(bytes, array.dtype(), array.ndim() == 0);
    }

    std::string print() && {
        if (shape_.empty()) return elements_.front();
        print_axis(0);
        return std::move(text_);
    }

private:
    bool is_elided(std::int64_t size) const { return is_summary_ && size > 2 * edge_items; }

    /// Appends the elements that are shown to `bytes`, in C order.
    void read_shown(const Array& array, std::vector<std::byte>& bytes) const {
        const auto elided = static_cast<std::size_t>(
            std::ranges::count_if(array.shape(), [&](auto size) { return is_elided(size); }));
        if (array.ndim() + elided > Dims::capacity) {
            // The view below would have too many dimensions, so the first axis is taken apart.
            const std::int64_t size = array.shape()[0];
            for (std::int64_t i = 0; i < size; ++i) {
                if (is_elided(size) && i == edge_items) i = size - edge_items;
                read_shown(array.slice(i), bytes);
            }
            return;
        }
        // An elided axis becomes two: one that chooses an end, and one along that end.
        Shape shape;
        Strides strides;
        for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
            const std::int64_t size = array.shape()[axis];
            if (is_elided(size)) {
                shape.push_back(2);
                strides.push_back((size - edge_items) * array.strides()[axis]);
            }
            shape.push_back(is_elided(size) ? edge_items : size);
            strides.push_back(array.strides()[axis]);
        }
        const Array shown = array.as_strided(shape, strides);
        const auto count = static_cast<std::size_t>(shown.nbytes());
        bytes.resize(bytes.size() + count);
        shown.read({bytes.data() + bytes.size() - count, count});
    }

    static std::vector<std::string> format_elements(std::span<const std::byte> bytes, DType dtype,
                                                    bool is_scalar) {
        const auto size = static_cast<std::size_t>(dtype.size());
        std::vector<std::string> records;
        std::vector<Scalar> numbers;
        for (; !bytes.empty(); bytes = bytes.subspan(size)) {
            if (dtype.kind() == DType::Kind::record) {
                records.push_back(format_record(bytes.first(size)));
            } else {
                numbers.emplace_back(dtype, bytes.data());
            }
        }
        if (numbers.empty()) return records;
        if (is_scalar) return {engine::format_scalar(numbers.front())};
        return engine::format_aligned(numbers);
    }

    /// The engine does not know a record's fields, so it shows the bytes, as NumPy does for `void`.
    static std::string format_record(std::span<const std::byte> bytes) {
        constexpr std::string_view digits = "0123456789ABCDEF";
        std::string text = "b'";
        for (const std::byte byte : bytes) {
            const auto value = std::to_integer<std::size_t>(byte);
            text += {'\\', 'x', digits[value / 16], digits[value % 16]};
        }
        return text + '\'';
    }

    void print_axis(std::size_t axis) {
        const std::int64_t size = shape_[axis];
        const std::int64_t entries = is_elided(size) ? 2 * edge_items + 1 : size;
        const std::size_t inner_axes = shape_.size() - axis - 1;
        text_ += '[';
        for (std::int64_t i = 0; i < entries; ++i) {
            const bool is_ellipsis = is_elided(size) && i == edge_items;
            if (inner_axes == 0) {
                print_word(is_ellipsis ? "..." : elements_[next_++], i == 0);
                continue;
            }
            if (i > 0) start_line(inner_axes, axis + 1);
            if (is_ellipsis) {
                text_ += "...";
            } else {
                print_axis(axis + 1);
            }
        }
        text_ += ']';
    }

    /// A line is wrapped early enough to leave room for all closing brackets.
    void print_word(const std::string& word, bool is_first) {
        const std::size_t depth = shape_.size();
        if (!is_first && text_.size() - line_start_ + 1 + word.size() + depth > line_width) {
            text_.erase(text_.find_last_not_of(' ') + 1);
            start_line(1, depth);
        } else if (!is_first) {
            text_ += ' ';
        }
        text_ += word;
    }

    void start_line(std::size_t line_breaks, std::size_t indent) {
        line_start_ = text_.append(line_breaks, '\n').size();
        text_.append(indent, ' ');
    }

    Shape shape_;
    bool is_summary_;
    std::vector<std::string> elements_;
    std::size_t next_ = 0;
    std::string text_;
    std::size_t line_start_ = 0;
};

}  // namespace

std::string detail::printed(const Array& array) {
    if (!array.storage()) return "<null array>";
    return array.nbytes() == 0 ? "[]" : ArrayPrinter(array).print();
}

std::string detail::printed(const Scalar& scalar) { return engine::format_scalar(scalar); }

}  // namespace anycl
