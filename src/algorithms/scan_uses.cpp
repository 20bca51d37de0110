#include "algorithms/scan_uses.hpp"

#include "algorithms/user_code.hpp"
#include "array/layout.hpp"
#include "text/strings.hpp"

namespace anycl::engine {

bool input_has_effects(const CustomScan& scan) {
    const std::string code = text::concat("a = (", scan.input, "\n, ", scan.starts_segment, "\n)");
    return !UserCode(code).is_one_assignment() || text::contains(code, "atom_") ||
           text::contains(code, "atomic_");
}

std::vector<ScanUse> scan_uses(const KernelParameters& parameters, const CustomScan& scan,
                               const KernelOptions& options) {
    const UserCode input(
        text::concat(scan.before_input, "\n;(", scan.input, "\n);(", scan.starts_segment, "\n)"));
    const UserCode output(scan.output);
    const UserCode preamble(options.preamble);
    const bool has_macros = preamble.mentions("define");
    const bool has_effects = input_has_effects(scan);
    std::vector<ScanUse> uses;
    for (const KernelParameter& parameter : parameters) {
        const std::string& name = parameter.name;
        // A macro can name an array, or assign to an element that it is given.
        const bool is_hidden = has_macros && preamble.mentions(name);
        const auto flow = output.use_of_element(name);
        const bool is_only_read = flow == Flow::in && !(has_macros && output.may_be_costly());
        const bool may_be_written = is_hidden || (output.mentions(name) && !is_only_read) ||
                                    (has_effects && input.mentions(name));
        uses.push_back({.feeds_input = parameter.is_array && (is_hidden || input.mentions(name)),
                        .is_written = parameter.is_array && !parameter.is_const && may_be_written,
                        .input_is_local = !is_hidden && input.use_of_element(name),
                        .output_is_local = !is_hidden && flow});
    }
    return uses;
}

Interference interference(const std::vector<ScanUse>& uses, const Recipe& recipe,
                          std::span<const Binding> bindings) {
    Interference worst = Interference::none;
    for (std::size_t in = 0; in < uses.size(); ++in) {
        for (std::size_t out = 0; out < uses.size() && uses[in].feeds_input; ++out) {
            const Array* read = bindings[in].array;
            const Array* written = bindings[out].array;
            // Of a bare buffer nothing is known.
            const bool are_arrays = read && written;
            if (!uses[out].is_written || (are_arrays && !may_overlap(*read, *written))) continue;
            const bool are_same =
                in == out || (are_arrays && coincide(*read, *written) &&
                              recipe.parameters[in].type == recipe.parameters[out].type);
            if (!are_same || !uses[in].input_is_local || !uses[out].output_is_local)
                return Interference::any;
            worst = Interference::in_place;
        }
    }
    return worst;
}

}  // namespace anycl::engine
