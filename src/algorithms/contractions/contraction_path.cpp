#include "algorithms/contractions/contraction_path.hpp"

#include <bit>
#include <tuple>

#include "array/errors.hpp"

namespace anycl::engine {
namespace {

/// The search for the best path takes 3^n steps, which up to here cost about as much as a launch
/// for each operand.
constexpr std::size_t max_searched_operands = 8;

/// Finds the cheapest way to contract each subset of the operands, from those of its parts.
class PathSearch {
public:
    PathSearch(const Subscripts& subscripts, const std::vector<LabelSet>& operands, LabelSet output)
        : subsets_(std::size_t{1} << operands.size()) {
        const std::size_t all = subsets_.size() - 1;
        std::vector<LabelSet> labels(subsets_.size());
        for (std::size_t set = 1; set <= all; ++set)
            labels[set] = labels[set & (set - 1)] | operands[std::countr_zero(set)];

        for (std::size_t set = 1; set <= all; ++set) {
            Subset& subset = subsets_[set];
            subset.kept = labels[set] & (output | labels[all ^ set]);
            if (std::has_single_bit(set)) {
                list_.push_back(set);
                continue;
            }
            const double storing = products_per_stored_element * subscripts.size_of(subset.kept);
            for (std::size_t part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
                const Subset& one = subsets_[part];
                const Subset& other = subsets_[set ^ part];
                const double cost =
                    one.cost + other.cost + subscripts.size_of(one.kept | other.kept) + storing;
                if (subset.part == 0 || cost < subset.cost) subset = {subset.kept, cost, part};
            }
        }
        add_steps(all);
    }

    const ContractionPath& path() const { return path_; }

private:
    /// A subset's index has a bit for each of its operands.
    struct Subset {
        LabelSet kept = 0;
        double cost = 0;
        /// The last step joins this subset of it with the rest.
        std::size_t part = 0;
    };

    void add_steps(std::size_t set) {
        const std::size_t part = subsets_[set].part;
        if (part == 0) return;
        add_steps(set ^ part);
        add_steps(part);
        const std::int64_t one = std::ranges::find(list_, part) - list_.begin();
        const std::int64_t other = std::ranges::find(list_, set ^ part) - list_.begin();
        path_.push_back({std::min(one, other), std::max(one, other)});
        take_step(list_, path_.back());
        list_.push_back(set);
    }

    std::vector<Subset> subsets_;
    /// These subsets are the operands that are left after the steps of `path_`.
    std::vector<std::size_t> list_;
    ContractionPath path_;
};

/// Adds the step that frees the most memory. Operands that share no label come last, because their
/// outer product would make every later step dearer.
void add_greedy_step(ContractionPath& path, const Subscripts& subscripts,
                     std::vector<LabelSet>& operands, LabelSet output) {
    LabelSet once = 0;
    LabelSet twice = 0;
    LabelSet thrice = 0;
    for (const LabelSet labels : operands) {
        thrice |= twice & labels;
        twice |= once & labels;
        once |= labels;
    }
    using Score = std::tuple<bool, double, double>;
    std::optional<Score> best;
    std::vector<std::int64_t> positions;
    LabelSet result = 0;
    for (std::int64_t i = 0; i < std::ssize(operands); ++i) {
        for (std::int64_t j = i + 1; j < std::ssize(operands); ++j) {
            const LabelSet one = operands[i];
            const LabelSet other = operands[j];
            const LabelSet kept = ((one | other) & (output | thrice)) | ((one ^ other) & twice);
            const double growth =
                subscripts.size_of(kept) - subscripts.size_of(one) - subscripts.size_of(other);
            const Score score{(one & other) == 0, growth, subscripts.size_of(one | other)};
            if (best && *best <= score) continue;
            best = score;
            positions = {i, j};
            result = kept;
        }
    }
    take_step(operands, positions);
    operands.push_back(result);
    path.push_back(positions);
}

std::string letters_of(const Subscripts& subscripts, const Labels& labels) {
    std::string letters;
    for (const std::int64_t label : labels) letters += subscripts.name_of(label);
    return letters;
}

std::string letters_of(const Subscripts& subscripts, LabelSet labels) {
    std::string letters;
    for (; labels != 0; labels &= labels - 1)
        letters += subscripts.name_of(std::countr_zero(labels));
    return letters;
}

}  // namespace

ContractionPath choose_path(const Subscripts& subscripts, const std::vector<LabelSet>& operands,
                            LabelSet output) {
    if (operands.size() == 1) return {{0}};
    ContractionPath path;
    std::vector<LabelSet> left = operands;
    while (left.size() > max_searched_operands) add_greedy_step(path, subscripts, left, output);
    const PathSearch search(subscripts, left, output);
    path.insert(path.end(), search.path().begin(), search.path().end());
    return path;
}

void check_path(const ContractionPath& path, std::size_t operands) {
    for (const std::vector<std::int64_t>& step : path) {
        if (step.empty()) refuse(ErrorKind::value, "a step of the path takes no operand");
        for (const std::int64_t position : step) {
            if (position >= 0 && static_cast<std::size_t>(position) < operands &&
                std::ranges::count(step, position) == 1)
                continue;
            refuse(ErrorKind::index, "a step of the path cannot take operand ", position,
                   " from a list of ", operands);
        }
        operands -= step.size() - 1;
    }
    if (path.empty() || operands > 1)
        refuse(ErrorKind::value, "the path ends before all operands are contracted");
}

}  // namespace anycl::engine

namespace anycl {

std::vector<ContractionStep> einsum_path(std::string_view subscripts,
                                         const std::vector<Shape>& shapes,
                                         const std::optional<ContractionPath>& path) {
    using namespace engine;
    const Subscripts parsed(subscripts, shapes);
    const LabelSet output = label_set(parsed.output());
    std::vector<LabelSet> operands;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const Labels& labels = parsed.inputs()[i];
        // As in einsum(), an operand does not have the axes along which it is broadcast.
        LabelSet& own = operands.emplace_back();
        for (std::size_t axis = 0; axis < labels.size(); ++axis)
            own |= shapes[i][axis] == 1 ? 0 : label_bit(labels[axis]);
        names.push_back(letters_of(parsed, labels));
    }
    if (path) check_path(*path, shapes.size());

    std::vector<ContractionStep> steps;
    for (const auto& positions : path ? *path : choose_path(parsed, operands, output)) {
        const LabelSet taken = union_of(take_step(operands, positions));
        const std::string inputs = text::join(take_step(names, positions), ",");
        const LabelSet kept = taken & (output | union_of(operands));
        names.push_back(operands.empty() ? letters_of(parsed, parsed.output())
                                         : letters_of(parsed, kept));
        operands.push_back(kept);
        steps.push_back({positions, text::concat(inputs, "->", names.back()), parsed.size_of(taken),
                         parsed.size_of(kept)});
    }
    return steps;
}

}  // namespace anycl
