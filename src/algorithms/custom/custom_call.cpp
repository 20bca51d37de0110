#include "algorithms/custom/custom_call.hpp"

#include <algorithm>

#include "array/layout.hpp"

namespace anycl::engine {
namespace {

/// Whether a kernel would misread the given type as the declared one. Signedness is ignored. Bytes,
/// vectors and structs are taken on trust, and so are complex numbers as pairs.
bool is_type_mismatch(DType declared, DType given) {
    if (declared.size() == 1 || declared.kind() == Kind::record || given.kind() == Kind::record)
        return false;
    if (declared.is_inexact() && given.is_inexact()) return declared.part() != given.part();
    if (declared.kind() == Kind::complex || given.kind() == Kind::complex) return false;
    return declared.size() != given.size() || declared.is_inexact() != given.is_inexact();
}

template <typename... Parts>
[[noreturn]] void refuse_argument(ErrorKind fault, const Signature& signature,
                                  const KernelParameter& parameter, const Parts&... reason) {
    refuse(fault, "kernel '", signature.name, "', argument '", parameter.name, "' (",
           parameter.type, parameter.is_array ? "*" : "", "): ", reason...);
}

bool is_dense(const Array& array) {
    return array.is_contiguous() || array.is_contiguous(Order::fortran);
}

/// Compares the shapes without their dimensions of size 1, which have no bearing on the memory
/// order.
bool have_same_extents(const Array& first, const Array& second) {
    const auto extents = [](const Array& array) {
        std::vector<std::int64_t> sizes(array.shape().begin(), array.shape().end());
        std::erase(sizes, 1);
        return sizes;
    };
    return extents(first) == extents(second);
}

bool share_addresses(const Array& first, const Array& second) {
    return first.storage()->shares_addresses(*second.storage());
}

bool start_together(const Array& first, const Array& second) {
    const auto start = [](const Array& array) {
        return array.storage()->origin() + array.offset();
    };
    return share_addresses(first, second) && start(first) == start(second);
}

/// Assigns to `view` only where `changed` differs from `original`. The other elements may have been
/// written through another argument.
void store_changes(const Array& view, const Array& original, const Array& changed,
                   const Placement& placement) {
    const std::int64_t size = view.dtype().size();
    const DType unit = size % 4 == 0 ? DType::uint32 : DType::uint8;
    const KernelSpec& spec = built_in_spec(CacheKey("store changes", size), [&](KernelSpec& made) {
        const DType bits = bits_of(view.dtype());
        made.add(ParameterKind::address, Intent::in, "original", bits)
            .add(ParameterKind::address, Intent::in, "changed", bits)
            .add(ParameterKind::address, Intent::out, "view", bits);
        const std::string units = text::concat("(global ", device_type(unit), "*)");
        const std::string each = text::concat("for (int k = 0; k < ", size / unit.size(), "; ++k)");
        made.body(text::concat("bool differs = false;\n", each, " differs |= (", units,
                               "original)[k] != (", units, "changed)[k];\nif (differs) ", each,
                               " (", units, "view)[k] = (", units, "changed)[k]"));
        made.name = "anycl_store_changes";
    });
    launch_elementwise(spec, placement, view.shape(), {original, changed, view});
}

}  // namespace

std::vector<Parameter> Signature::pointer_parameters() const {
    std::vector<Parameter> pointers;
    for (const auto& [type, variable, is_array, is_const, dtype] : parameters) {
        pointers.push_back({is_array ? ParameterKind::pointer : ParameterKind::value,
                            accesses.uses[pointers.size()].may_write ? Intent::in_out : Intent::in,
                            type, variable, dtype ? dtype->size() : 0});
    }
    return pointers;
}

BoundCall::BoundCall(const Signature& signature, std::span<const CustomArgument> arguments,
                     const CustomCall& call)
    : signature_(signature) {
    if (arguments.size() != signature.parameters.size()) {
        refuse(ErrorKind::type, "kernel '", signature.name, "' takes ",
               text::counted(signature.parameters.size(), "argument"), ", but got ",
               arguments.size());
    }
    SmallList<Operand, max_kernel_args> arrays;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        bind(signature.parameters[i], arguments[i]);
        if (arguments[i].array()) arrays.push_back(*arguments[i].array());
    }
    const std::optional<Placement>& chosen = call.placement ? call.placement : call.home;
    if (arrays.size() == 0 && !(call.range && chosen)) {
        refuse(ErrorKind::value, "kernel '", signature.name,
               "' got no array, so it needs a range and a queue");
    }
    placement = chosen ? *chosen : placement_of(arrays);
    range = call.range ? *call.range : Slice::Range{0, 1, arrays[0].array()->size()};
    if (range.count < 0 || range.step == 0) {
        refuse(ErrorKind::value, "kernel '", signature.name, "' cannot take ", range.count,
               " steps of ", range.step);
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) check_size(i);
    copy_views(call.after);
}

void BoundCall::bind(const KernelParameter& parameter, const CustomArgument& argument) {
    const auto refuse_type = [&](const auto&... given) {
        refuse_argument(ErrorKind::type, signature_, parameter, "got ", given...);
    };
    if (const Array* array = argument.array()) {
        if (!parameter.is_array) refuse_type("an array");
        if (parameter.dtype && is_type_mismatch(*parameter.dtype, array->dtype()))
            refuse_type("an array of ", array->dtype().name(), "; convert it with astype()");
        args.push_back(*array);
    } else if (const auto& other = argument.argument()) {
        const bool is_memory =
            other->kind() == Argument::Kind::memory || other->kind() == Argument::Kind::svm;
        if (is_memory != parameter.is_array) refuse_type(is_memory ? "memory" : "a value");
        args.push_back(*other);
    } else {
        const Scalar& number = argument.scalar();
        const DType dtype = parameter.dtype.value_or(number.dtype());
        if (parameter.is_array || dtype.kind() == Kind::record ||
            (!parameter.dtype && number.is_weak()) ||
            (number.dtype().is_inexact() && !can_store(number.dtype(), dtype))) {
            refuse_type("a number of ", number.dtype().name());
        }
        append(number.to(dtype));
    }
}

/// `x[i]` must be in the array. Other elements need only be in its buffer, because a stencil is
/// often given the interior of its grid.
void BoundCall::check_size(std::size_t parameter) const {
    const Array* array = args[parameter].array;
    const ArrayUse& use = signature_.accesses.uses[parameter];
    const KernelParameter& declared = signature_.parameters[parameter];
    if (!array || range.count == 0) return;
    // An unknown type has at least one byte.
    const DType unknown = array->dtype().kind() == Kind::record ? array->dtype() : DType::uint8;
    const std::int64_t size = std::max<std::int64_t>(declared.dtype.value_or(unknown).size(), 1);
    const std::int64_t length = array->nbytes() / size;

    const auto check = [&](std::int64_t index, bool may_leave_view) {
        if (index >= 0 && index < length) return;
        if (may_leave_view && is_dense(*array) && index >= -(array->offset() / size) &&
            index < (array->storage()->size() - array->offset()) / size) {
            return;
        }
        refuse_argument(ErrorKind::value, signature_, declared, "the code uses ", declared.name,
                        '[', index, "], but the array has ",
                        text::counted(static_cast<std::size_t>(length), "element"));
    };
    for (const std::int64_t offset : use.must_access_offsets) {
        check(range.start + offset, offset != 0);
        check(last_index() + offset, offset != 0);
    }
    for (const std::int64_t position : use.must_access_positions) check(position, true);
}

/// A kernel sees a contiguous array in memory order, so a non-contiguous view is copied into the
/// order of the other arrays of its shape.
Order BoundCall::order_for(std::size_t view) const {
    bool has_c = false;
    bool has_fortran = false;
    for (const KernelArg& other : args) {
        if (!other.array || !have_same_extents(*other.array, *args[view].array)) continue;
        const bool is_c = other.array->is_contiguous();
        const bool is_fortran = other.array->is_contiguous(Order::fortran);
        has_c |= is_c && !is_fortran;
        has_fortran |= is_fortran && !is_c;
    }
    if (has_c && has_fortran) {
        refuse_argument(ErrorKind::value, signature_, signature_.parameters[view],
                        "a non-contiguous view cannot match both the arrays in C order and those "
                        "in Fortran order; copy them into one order");
    }
    return has_fortran ? Order::fortran : Order::c;
}

/// Whether the code is proven to access only the array's own elements, and no others of its buffer.
bool BoundCall::stays_inside(std::size_t parameter) const {
    const std::optional<DType> declared = signature_.parameters[parameter].dtype;
    if (!declared || signature_.accesses.uses[parameter].may_access_others) return false;
    const auto [lowest, highest] = std::minmax({range.start, last_index()});
    return lowest >= 0 && (highest + 1) * declared->size() <= args[parameter].array->nbytes();
}

bool BoundCall::may_alias(std::size_t first, std::size_t second) const {
    const std::vector<ArrayUse>& uses = signature_.accesses.uses;
    if (!uses[first].is_used() || !uses[second].is_used()) return false;
    const Array* one = args[first].array;
    const Array* other = args[second].array;
    // Nothing is known about a raw buffer or SVM pointer, so it may alias anything.
    if (!one || !other) return true;
    if (!share_addresses(*one, *other)) return false;
    return !stays_inside(first) || !stays_inside(second) || may_overlap(*one, *other);
}

bool BoundCall::is_same_array(std::size_t first, std::size_t second) const {
    const Array* one = args[first].array;
    const Array* other = args[second].array;
    return first == second ||
           (one && other && start_together(*one, *other) &&
            signature_.parameters[first].type == signature_.parameters[second].type);
}

/// Whether the code only reads `x[i]`, and another `i` writes that element through an overlapping
/// array. Without a copy, that would be a data race.
bool BoundCall::is_shifted_source(std::size_t parameter) const {
    const std::vector<ArrayUse>& uses = signature_.accesses.uses;
    const ArrayUse& use = uses[parameter];
    if (use.may_write || !stays_inside(parameter)) return false;
    bool is_shifted = false;
    for (std::size_t other = 0; other < uses.size(); ++other) {
        if (!uses[other].may_write) continue;
        const Array* source = args[parameter].array;
        const Array* target = args[other].array;
        if ((target && !is_dense(*target)) || !may_alias(parameter, other)) continue;
        if (!target || uses[other].may_access_others || start_together(*source, *target) ||
            signature_.parameters[other].type != signature_.parameters[parameter].type) {
            return false;
        }
        is_shifted = true;
    }
    return is_shifted;
}

void BoundCall::copy_views(std::span<const Event> after) {
    // All copies are decided on before any argument is replaced.
    std::vector<std::pair<std::size_t, Order>> wanted;
    for (std::size_t i = 0; i < args.size(); ++i) {
        const Array* array = args[i].array;
        if (array && !is_dense(*array)) {
            wanted.emplace_back(i, order_for(i));
        } else if (array && is_shifted_source(i)) {
            wanted.emplace_back(i, array->is_contiguous() ? Order::c : Order::fortran);
        }
    }
    // The commands in the caller's wait list may still be writing the views.
    if (!wanted.empty() && !after.empty()) placement.queue().barrier(after);
    for (const auto& [parameter, order] : wanted) {
        const Array* array = args[parameter].array;
        const bool shares_a_copy =
            arrays_ && std::ranges::any_of(*arrays_, [&](auto& copy) { return &copy == array; });
        if (!shares_a_copy) pass_as_copy(parameter, order);
    }
}

/// Parameters that were given the same view get the same copy, and so see each other's writes.
void BoundCall::pass_as_copy(std::size_t parameter, Order order) {
    const Array& view = *args[parameter].array;
    const Array& dense = keep(view.with_placement(placement).copy(order));
    bool may_write = false;
    bool is_overwritten = false;
    for (std::size_t i = parameter; i < args.size(); ++i) {
        const Array* array = args[i].array;
        const bool is_same_argument =
            array && !is_dense(view) && share_addresses(*array, view) && is_same_view(*array, view);
        if (i != parameter && !is_same_argument) continue;
        const ArrayUse& use = signature_.accesses.uses[i];
        const std::optional<DType> declared = signature_.parameters[i].dtype;
        may_write |= use.may_write;
        is_overwritten |= use.is_overwritten && declared && !is_strided() &&
                          declared->size() * range.count == view.nbytes();
        args[i] = dense;
    }
    if (may_write)
        copies_.push_back({&view, &dense, is_overwritten ? nullptr : &keep(dense.copy())});
}

const Array& BoundCall::keep(Array array) {
    if (!arrays_) arrays_.emplace();
    return arrays_->emplace_back(std::move(array));
}

void BoundCall::append(const Scalar& number) {
    numbers_.push_back(number);
    args.push_back(numbers_[numbers_.size() - 1]);
}

void BoundCall::flatten(std::size_t parameter) {
    const Array& array = *args[parameter].array;
    if (array.shape() != Shape(range.count))
        args[parameter] = keep(array.as_strided(range.count, array.dtype().size()));
}

void BoundCall::write_back() const {
    for (const auto& [view, dense, original] : copies_) {
        if (original) {
            store_changes(*view, *original, *dense, placement);
        } else {
            view->with_placement(placement).assign(*dense);
        }
    }
}

Event BoundCall::finish(const Command& command) const {
    Event ran = event_for_user(stream_of(placement), command);
    if (copies_.empty()) return ran;
    write_back();
    std::vector<Event> events{ran};
    for (const Copy& copy : copies_)
        std::ranges::copy(copy.view->events(), std::back_inserter(events));
    return placement.queue().marker(events);
}

}  // namespace anycl::engine
