// The tables of OpenCL facts, and the clGet*Info queries.
#include "api/constants.hpp"
#include "api/errors.hpp"
#include "api/queries.hpp"
#include "bindings.hpp"
#include "text/strings.hpp"

namespace anycl::python {
namespace {

using detail::Subject;
using detail::Type;

constexpr const char* type_names[] = {
#define ANYCL_TYPE(type, Result) #type,
#include <anycl/detail/types.def>
};

/// Handles and records become numbers and tuples, which anycl/_runtime/info.py turns into objects.
struct ToPython {
    nb::object operator()(auto number) const { return nb::cast(number); }
    template <typename Pointee>
    nb::object operator()(Pointee* pointer) const {
        return nb::cast(address_of(pointer));
    }
    nb::object operator()(const std::string& text) const { return to_str(text); }
    nb::object operator()(const std::vector<std::byte>& bytes) const {
        return nb::bytes(bytes.data(), bytes.size());
    }
    nb::object operator()(const NameVersion& entry) const {
        return nb::make_tuple(entry.version, to_str(entry.name));
    }
    nb::object operator()(const QueueFamily& family) const {
        return nb::make_tuple(family.properties, family.capabilities, family.count,
                              to_str(family.name));
    }
    nb::object operator()(const PciAddress& pci) const {
        return nb::make_tuple(pci.domain, pci.bus, pci.device, pci.function);
    }
    nb::object operator()(const cl_image_format& format) const {
        return nb::make_tuple(format.image_channel_order, format.image_channel_data_type);
    }
    template <typename Element>
    nb::object operator()(const std::vector<Element>& elements) const {
        nb::list list;
        for (const Element& element : elements) list.append((*this)(element));
        return list;
    }
};

nb::object answer(Subject subject, cl_uint id, Address handle, Address device, cl_uint index) {
    const api::Query* query = api::find_query(subject, id);
    if (!query) {
        throw Error("get_info", CL_INVALID_VALUE,
                    text::concat("this kind of object has no query ", api::hexadecimal(id)));
    }
    const detail::Target target{at<void*>(handle), at<cl_device_id>(device), index};
    const detail::Value value = detail::ask(subject, id, query->type, target);
    if (query->type == Type::f32) return nb::cast(detail::narrow<float>(value));
    return std::visit(ToPython(), value);
}

nb::list list_queries(Subject subject) {
    nb::list rows;
    for (const api::Query& query : api::queries(subject)) {
        rows.append(nb::make_tuple(to_str(query.name), query.id,
                                   type_names[static_cast<std::size_t>(query.type)]));
    }
    return rows;
}

nb::dict list_constants(const std::string& group) {
    nb::dict values;
    for (const api::Constant& constant : api::constants()) {
        const api::GroupFacts& facts = api::facts_of(constant.group);
        if (facts.name != group) continue;
        values[to_str(constant.name.substr(facts.prefix.size()))] = constant.value;
    }
    return values;
}

nb::dict list_error_codes() {
    nb::dict codes;
    for (const api::ErrorCode& error : api::error_codes()) codes[to_str(error.name)] = error.code;
    return codes;
}

}  // namespace

void bind_tables(nb::module_& module) {
    nb::enum_<Subject>(module, "Subject")
        .value("platform", Subject::platform)
        .value("device", Subject::device)
        .value("context", Subject::context)
        .value("queue", Subject::queue)
        .value("memory", Subject::memory)
        .value("image", Subject::image)
        .value("pipe", Subject::pipe)
        .value("sampler", Subject::sampler)
        .value("program", Subject::program)
        .value("build", Subject::build)
        .value("kernel", Subject::kernel)
        .value("argument", Subject::argument)
        .value("work_group", Subject::work_group)
        .value("event", Subject::event)
        .value("profiling", Subject::profiling);
    module.def("get_info", answer);
    module.def("queries", list_queries);
    module.def("constants", list_constants);
    module.def("error_codes", list_error_codes);
}

}  // namespace anycl::python
