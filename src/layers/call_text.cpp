#include "layers/call_text.hpp"

#include <algorithm>
#include <cstring>

#include "api/errors.hpp"
#include "api/queries.hpp"
#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers {
namespace {

/// Longer lists end with an ellipsis.
constexpr std::size_t longest_list = 8;

std::string describe_pointer(Word pointer) { return pointer ? api::hexadecimal(pointer) : "NULL"; }

template <typename Element>
std::string describe_list(std::span<Element> list, auto describe_element) {
    std::vector<std::string> parts;
    for (const auto& element : list.first(std::min(list.size(), longest_list)))
        parts.push_back(describe_element(to_word(element)));
    if (list.size() > longest_list) parts.emplace_back("...");
    return text::concat('{', text::join(parts, ", "), '}');
}

std::string describe_constant(api::Group group, Word value) {
    return api::facts_of(group).kind == api::GroupFacts::Kind::flags
               ? describe_flags(group, value)
               : api::constant_name(group, static_cast<std::int64_t>(value));
}

/// No two subjects share a query's number.
std::string describe_query(Word id) {
    for (int subject = 0; subject <= static_cast<int>(api::Subject::profiling); ++subject) {
        if (const auto* query =
                api::find_query(static_cast<api::Subject>(subject), from_word<cl_uint>(id)))
            return std::string(query->name);
    }
    return api::hexadecimal(id);
}

/// Shows the bytes as one number if they may be a scalar or a handle, as their type is not known.
std::string describe_kernel_argument(const void* value, std::size_t size) {
    Word bits = 0;
    if (size > sizeof bits) return describe_pointer(to_word(value));
    std::memcpy(&bits, value, size);
    return '&' + api::hexadecimal(bits);
}

std::string describe_properties(const Call& call, const void* list) {
    const auto up_to_end = [](const auto* pairs) {
        std::size_t length = 0;
        while (pairs[length] != 0 && length <= longest_list) length += 2;
        return describe_list(std::span(pairs, length), api::hexadecimal);
    };
    // Only a context's properties have the size of a pointer.
    return call.object<cl_context>() ? up_to_end(static_cast<const cl_properties*>(list))
                                     : up_to_end(static_cast<const cl_context_properties*>(list));
}

/// Returns what a pointer leads to, or nothing if only its address can be shown.
std::string describe_pointee(const Call& call, Role role, const void* pointer) {
    const auto* sizes = static_cast<const std::size_t*>(pointer);
    switch (role) {
        case Role::source_origin:
        case Role::target_origin:
        case Role::region: return describe_sizes(sizes, 3);
        case Role::global_offset:
        case Role::global_size:
        case Role::local_size: {
            const auto dimensions = call.get<cl_uint>(Role::dimensions);
            return dimensions <= 3 ? describe_sizes(sizes, dimensions) : "";
        }
        case Role::properties: return describe_properties(call, pointer);
        case Role::argument_value:
            if (!call.succeeded()) return {};
            return describe_kernel_argument(pointer, call.get<std::size_t>(Role::size));
        case Role::event:
            if (!call.succeeded()) return {};
            return '&' + describe_pointer(to_word(*static_cast<const cl_event*>(pointer)));
        default: return {};
    }
}

std::string describe_argument(const Call& call, std::size_t index) {
    const Parameter& parameter = call.signature().parameters[index];
    const Word value = call.arguments[index];
    if (parameter.group) return describe_constant(*parameter.group, value);
    if (parameter.role == Role::query) return describe_query(value);
    if (parameter.role == Role::blocking) return value ? "CL_TRUE" : "CL_FALSE";

    using enum CType::Form;
    if (parameter.type.form == number) return std::to_string(value);
    if (parameter.type.form == signed_number) return std::to_string(from_word<std::int64_t>(value));
    if (value == 0) return "NULL";
    if (parameter.type.form == text)
        return anycl::text::concat('"', from_word<const char*>(value), '"');
    if (void* storage = nullptr; parameter.type.form == objects)
        return describe_list(call.objects_at(index, storage), describe_pointer);
    const bool is_live_kernel = parameter.type.kind == ObjectKind::kernel && call.succeeded() &&
                                call.action() != Action::release;
    if (is_live_kernel)
        return describe_pointer(value) + " '" + name_of(from_word<cl_kernel>(value)) + '\'';
    const auto pointee = describe_pointee(call, parameter.role, from_word<const void*>(value));
    return pointee.empty() ? describe_pointer(value) : pointee;
}

std::string describe_outcome(const Call& call) {
    const auto form = call.signature().result.form;
    if (form == CType::Form::nothing) return {};
    if (form == CType::Form::signed_number) return " = " + api::error_name(call.error);
    return text::concat(" = ", describe_pointer(call.result),
                        call.succeeded() ? "" : ", " + api::error_name(call.error));
}

}  // namespace

std::string describe(const Call& call) {
    const Signature& signature = call.signature();
    std::vector<std::string> arguments;
    for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        if (parameter.role != Role::error_code)
            arguments.push_back(text::concat(parameter.name, '=', describe_argument(call, index)));
    }
    return text::concat(signature.name, '(', text::join(arguments, ", "), ')',
                        describe_outcome(call));
}

std::string describe_flags(api::Group group, Word flags) {
    if (flags == 0) return "0";
    // Some sets have a name of their own, such as CL_DEVICE_TYPE_ALL.
    auto name = api::constant_name(group, static_cast<std::int64_t>(flags));
    return name.starts_with("0x") ? text::join(api::flag_names(group, flags), " | ") : name;
}

std::string describe_sizes(const std::size_t* sizes, std::size_t count) {
    if (!sizes) return "NULL";
    return describe_list(std::span(sizes, count), [](Word size) { return std::to_string(size); });
}

}  // namespace anycl::layers
