// DLPack's capsules. For OpenCL, a tensor's data is its cl_mem.
#include <nanobind/ndarray.h>

#include "array/layout.hpp"
#include "array/memory/storage.hpp"
#include "arrays.hpp"
#include "bindings.hpp"
#include "text/strings.hpp"

namespace anycl::python {
namespace {

using Tensor = nb::dlpack::dltensor;
using TypeCode = nb::dlpack::dtype_code;

constexpr std::int32_t opencl_device = 4;
constexpr std::uint64_t is_copied_flag = 2;

struct Managed {
    static constexpr const char* name = "dltensor";
    Tensor tensor;
    void* context;
    void (*deleter)(Managed*);
};

struct Versioned {
    static constexpr const char* name = "dltensor_versioned";
    std::uint32_t major = 1;
    std::uint32_t minor = 0;
    void* context;
    void (*deleter)(Versioned*);
    std::uint64_t flags;
    Tensor tensor;
};

/// DLPack's type code and NumPy's kind character, indexed by DType::Kind.
constexpr std::pair<TypeCode, const char*> type_codes[] = {{TypeCode::Bool, "b"},
                                                           {TypeCode::UInt, "u"},
                                                           {TypeCode::Int, "i"},
                                                           {TypeCode::Float, "f"},
                                                           {TypeCode::Complex, "c"}};

template <typename Header>
nb::object to_capsule(const Array& array, std::int32_t device) {
    const DType dtype = array.dtype();
    if (dtype.kind() == DType::Kind::record || array.storage()->svm())
        throw nb::buffer_error("DLPack takes only arrays of numbers in buffers");
    struct Loan {
        Header header;
        Array array;
        Shape shape;
        /// DLPack counts strides in elements, not bytes.
        Strides strides;
    };
    auto loan = std::make_unique<Loan>(Loan{{}, array, array.shape(), array.strides()});
    for (std::int64_t& stride : loan->strides) stride /= dtype.size();
    Header& header = loan->header;
    header.tensor.data = array.buffer().raw();
    header.tensor.device = {opencl_device, device};
    header.tensor.ndim = static_cast<std::int32_t>(array.ndim());
    header.tensor.dtype = {
        static_cast<std::uint8_t>(type_codes[static_cast<int>(dtype.kind())].first),
        static_cast<std::uint8_t>(8 * dtype.size()), 1};
    header.tensor.shape = loan->shape.begin();
    header.tensor.strides = loan->strides.begin();
    header.tensor.byte_offset = static_cast<std::uint64_t>(array.offset());
    header.context = loan.get();
    header.deleter = [](Header* self) { delete static_cast<Loan*>(self->context); };

    auto capsule = nb::steal(PyCapsule_New(&header, Header::name, [](PyObject* self) {
        // A consumer renames the capsule, and then calls the deleter itself.
        if (!PyCapsule_IsValid(self, Header::name)) return;
        auto* unused = static_cast<Header*>(PyCapsule_GetPointer(self, Header::name));
        unused->deleter(unused);
    }));
    if (!capsule) throw nb::python_error();
    std::ignore = loan.release();
    return capsule;
}

/// Returns the tensor's owner, its cl_mem, its shape, strides and offset, and its dtype.
nb::tuple from_capsule(nb::handle capsule) {
    auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::name));
    if (!managed) throw nb::python_error();
    const Tensor& tensor = managed->tensor;
    const auto* code = std::ranges::find(type_codes, static_cast<TypeCode>(tensor.dtype.code),
                                         &std::pair<TypeCode, const char*>::first);
    if (code == std::end(type_codes) || tensor.dtype.lanes != 1)
        throw nb::buffer_error("the tensor's type is none of NumPy's");
    const int size = tensor.dtype.bits / 8;
    Shape shape;
    for (int axis = 0; axis < tensor.ndim; ++axis) shape.push_back(tensor.shape[axis]);
    Strides strides = engine::contiguous_strides(shape, size);
    for (int axis = 0; tensor.strides && axis < tensor.ndim; ++axis)
        strides[axis] = tensor.strides[axis] * size;

    PyCapsule_SetName(capsule.ptr(), "used_dltensor");
    const nb::capsule owner(managed, [](void* lent) noexcept {
        auto* self = static_cast<Managed*>(lent);
        if (self->deleter) self->deleter(self);
    });
    return nb::make_tuple(owner, address_of(tensor.data), shape, strides, tensor.byte_offset,
                          text::concat(code->second, size));
}

/// Only a versioned capsule has flags.
void mark_as_copy(nb::handle capsule) {
    if (!PyCapsule_IsValid(capsule.ptr(), Versioned::name)) return;
    static_cast<Versioned*>(PyCapsule_GetPointer(capsule.ptr(), Versioned::name))->flags |=
        is_copied_flag;
}

}  // namespace

void bind_array_dlpack(nb::module_& module) {
    module.def("to_capsule", [](const Array& array, std::int32_t device, bool is_versioned) {
        return (is_versioned ? to_capsule<Versioned> : to_capsule<Managed>)(array, device);
    });
    module.def("mark_as_copy", mark_as_copy);
    module.def("from_capsule", from_capsule);
}

}  // namespace anycl::python
