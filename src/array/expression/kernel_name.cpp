#include "array/expression/kernel_name.hpp"

#include <algorithm>
#include <vector>

#include "text/strings.hpp"

namespace anycl::engine {
namespace {

using NameParts = std::vector<std::string_view>;

void append_once(NameParts& parts, std::string_view part) {
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
}

/// Casts are left out, as most come from promotion and not from the user.
NameParts operations_in(std::span<const Node> nodes) {
    NameParts operations;
    for (const Node& node : nodes) {
        if (node.kind == Node::Kind::select) append_once(operations, "where");
        if (node.kind == Node::Kind::operation)
            append_once(operations, info_of(node.operation).name);
    }
    return operations;
}

/// Returns what a graph without operations does.
std::string_view name_of_move(std::span<const Node> nodes) {
    const auto has = [&](Node::Kind kind) {
        return std::ranges::find(nodes, kind, &Node::kind) != nodes.end();
    };
    if (has(Node::Kind::cast)) return "astype";
    return has(Node::Kind::array) ? "copy" : "fill";
}

std::string joined_name(const NameParts& operations, const NameParts& ending) {
    std::string name = "anycl";
    for (const std::string_view part : operations) name += text::concat('_', part);
    for (const std::string_view part : ending) name += text::concat('_', part);
    return name;
}

}  // namespace

std::string kernel_name_of(std::span<const Node> nodes,
                           std::span<const std::string_view> reductions) {
    NameParts operations = operations_in(nodes);
    NameParts ending;
    for (const std::string_view reduction : reductions) append_once(ending, reduction);
    if (operations.empty() && ending.empty()) operations.push_back(name_of_move(nodes));

    const auto is_too_long = [&] {
        return joined_name(operations, ending).size() > max_kernel_name_length;
    };
    if (is_too_long()) ending.insert(ending.begin(), "etc");
    while (is_too_long() && !operations.empty()) operations.pop_back();
    return joined_name(operations, ending);
}

}  // namespace anycl::engine
