#include "runtime/argument_types.hpp"

#include <mutex>
#include <set>

#include <anycl/error.hpp>

#include "os/self.hpp"
#include "runtime/launch_failure.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr std::size_t most_remembered_warnings = 1024;

void print_once(const std::string& message) {
    static std::mutex mutex;
    static auto& printed = *new std::set<std::string>;
    const std::scoped_lock lock(mutex);
    if (printed.size() == most_remembered_warnings) printed.clear();
    if (printed.insert(message).second)
        os::write_error(text::concat("anycl: warning: ", text::printable_lines(message), '\n'));
}

/// Returns whether a value of the type `given` is a correct `wanted` without conversion.
bool has_right_bits(NumberType given, NumberType wanted) {
    // A cl_half is an unsigned short to C++.
    const bool is_half = given.kind == NumberType::Kind::unsigned_integer && wanted.width == 2;
    return given.size() == wanted.size() && (are_alike(given.kind, wanted.kind) || is_half) &&
           (wanted.is_scalar() || !wanted.is_real());
}

}  // namespace

void (*warn_of_argument)(const std::string& message) = print_once;

Argument converted(const Kernel& kernel, cl_uint index, const Argument& number,
                   NumberBytes& storage) {
    const NumberType given = number.type();
    const NumberType wanted = kernel.parameter(index).type;
    if (!wanted.is_known() || has_right_bits(given, wanted)) return number;
    const Fit fit = wanted.is_scalar() ? pack(read_number(number.data(), given), wanted, storage)
                                       : Fit::wrong_kind;
    if (fit == Fit::exact) return {Argument::Kind::value, storage.data(), wanted.width};
    const char* remedy = wanted.is_scalar() ? "pass an integer" : "pass a vector of that type";
    if (fit == Fit::out_of_range) remedy = "it is out of that type's range";
    throw Error("clSetKernelArg", CL_INVALID_ARG_VALUE,
                text::concat(name_argument(kernel, index), ": got a number of ", dtype_name(given),
                             "; ", remedy));
}

void check_elements(const Kernel& kernel, cl_uint index, NumberType element) {
    const auto& [kind, wanted, is_const] = kernel.parameter(index);
    // A pointer to bytes may rightly see any array.
    if (kind != Argument::Kind::memory || wanted.width <= 1 || !element.is_known()) return;
    if (are_alike(element.kind, wanted.kind) && element.width == wanted.width) return;
    const std::string name =
        element.is_scalar() ? dtype_name(element) : text::concat("complex", 8 * element.size());
    warn_of_argument(
        text::concat(name_argument(kernel, index), ": got an array of ", name,
                     ", whose bytes the kernel takes for ", dtype_name(wanted),
                     "; convert it with astype(), or say that you mean it with view()"));
}

}  // namespace anycl::runtime
