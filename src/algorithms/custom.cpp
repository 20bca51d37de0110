#include "algorithms/custom.hpp"

#include "algorithms/reduce.hpp"
#include "algorithms/user_code.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace engine {
namespace {

using text::concat;

/// A guess at how many simple elements one with a loop or a call is worth.
constexpr std::int64_t cost_of_unknown_code = 1024;

/// Sign aside, a kernel would read nonsense. Bytes, vectors and structs are taken on trust.
bool is_mistaken(DType declared, DType given) {
    if (declared.size() == 1 || declared.kind() > Kind::real || given.kind() > Kind::real)
        return false;
    return declared.size() != given.size() || declared.is_inexact() != given.is_inexact();
}

[[noreturn]] void refuse_argument(const Recipe& recipe, const KernelParameter& parameter,
                                  std::string_view given) {
    refuse(Fault::type, "kernel '", recipe.name, "', argument '", parameter.name, "' (",
           parameter.type, parameter.is_array ? "*" : "", "): got ", given);
}

}  // namespace

Custom::Custom(KernelParameters parameters, std::string_view code, std::string_view other_code,
               const KernelOptions& options,
               const std::function<void(Recipe&, const std::string&)>& complete)
    : parameters_(std::move(parameters)) {
    UserCode words(code);
    const UserCode others(
        concat(other_code, '\n', text::contains(options.preamble, "#") ? options.preamble : ""));
    // A macro could hide an assignment.
    const bool has_macros = others.mentions("define") && words.may_be_costly();
    is_one_assignment_ = words.is_one_assignment();
    plain_ = {.name = options.name,
              .preamble = options.preamble,
              .options = options.options,
              .is_exact = false};
    if (words.may_be_costly()) plain_.cost = cost_of_unknown_code;

    Recipe fast = plain_;
    for (const auto& [type, name, is_array, is_const, dtype] : parameters_) {
        Parameter parameter{is_array ? Form::pointer : Form::value,
                            is_const || !is_array ? Flow::in : Flow::in_out, type, name,
                            dtype ? dtype->size() : 0};
        const auto flow = is_array && !has_macros && !others.mentions(name)
                              ? words.use_of_element(name)
                              : std::nullopt;
        if (flow == Flow::in) parameter.flow = Flow::in;
        plain_.parameters.push_back(parameter);
        if (flow && dtype && type != "half") {
            parameter.form = Form::element;
            parameter.flow = *flow;
            words.drop_subscripts(name);
        }
        fast.parameters.push_back(parameter);
    }
    if (std::ranges::count(fast.parameters, Form::element, &Parameter::form) > 0) {
        complete(fast, words.text());
        fast_ = fast.seal();
    }
    ranged_ = plain_;
    ranged_.value("anycl_start", DType::int64).value("anycl_stride", DType::int64);
    complete(ranged_, concat("const long anycl_position = anycl_start + i * anycl_stride;\n",
                             "{\nconst long i = anycl_position;\n", code, "\n;}"));
    ranged_.seal();
    complete(plain_, std::string(code));
    plain_.seal();
}

Custom::Call::Call(const Custom& custom, std::span<const CustomArgument> arguments,
                   const CustomCall& call)
    : recipe(&custom.plain_), custom_(custom) {
    if (arguments.size() != custom.parameters_.size()) {
        refuse(Fault::type, "kernel '", recipe->name, "' takes ",
               text::counted(custom.parameters_.size(), "argument"), ", but got ",
               arguments.size());
    }
    SmallList<Operand, most_arguments> arrays;
    for (const CustomArgument& argument : arguments) {
        if (argument.array()) arrays.push_back(*argument.array());
    }
    if (call.home || arrays.size() > 0) home = call.home ? *call.home : home_of(arrays);

    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const KernelParameter& parameter = custom.parameters_[i];
        if (const auto& argument = arguments[i].argument()) {
            const bool is_memory = argument->kind() == Argument::Kind::memory ||
                                   argument->kind() == Argument::Kind::svm;
            if (is_memory != parameter.is_array)
                refuse_argument(*recipe, parameter, is_memory ? "memory" : "a value");
            bindings.push_back(*argument);
        } else if (arguments[i].array()) {
            bind_array(parameter, *arguments[i].array());
        } else {
            bind_number(parameter, arguments[i].scalar());
        }
    }
    if (arrays.size() == 0 && !(call.range && call.home))
        refuse(Fault::value, "kernel '", recipe->name,
               "' got no array, so it needs a range and a queue");
    count = call.range ? call.range->count : arrays[0].array()->size();
    if (call.range && (call.range->start != 0 || call.range->step != 1)) {
        recipe = &custom.ranged_;
        for (const std::int64_t number : {call.range->start, call.range->step}) {
            numbers_.push_back(Scalar::typed(number));
            bindings.push_back(numbers_[numbers_.size() - 1]);
        }
    } else if (may_go_fast()) {
        recipe = &*custom.fast_;
        flatten_elements();
    }
}

void Custom::Call::bind_array(const KernelParameter& parameter, const Array& array) {
    if (!parameter.is_array) refuse_argument(*recipe, parameter, "an array");
    if (parameter.dtype && is_mistaken(*parameter.dtype, array.dtype()))
        refuse_argument(*recipe, parameter,
                        concat("an array of ", array.dtype().name(), "; convert it with astype()"));
    if (array.is_contiguous() || array.is_contiguous(Order::fortran)) {
        bindings.push_back(array);
        return;
    }
    // Bindings point into it, so it must not grow again.
    views_.reserve(2 * custom_.parameters_.size());
    const Array& copy = views_.emplace_back(array.with_home(home).copy(Order::c));
    if (custom_.plain_.parameters[bindings.size()].flow != Flow::in)
        copies_.emplace_back(&array, &copy);
    bindings.push_back(copy);
}

void Custom::Call::bind_number(const KernelParameter& parameter, const Scalar& number) {
    const DType dtype = parameter.dtype.value_or(number.dtype());
    if (parameter.is_array || dtype.kind() == Kind::record ||
        (!parameter.dtype && number.is_weak()) ||
        (number.dtype().is_inexact() && !can_store(number.dtype(), dtype))) {
        refuse_argument(*recipe, parameter, concat("a number of ", number.dtype().name()));
    }
    numbers_.push_back(number.to(dtype));
    bindings.push_back(numbers_[numbers_.size() - 1]);
}

/// A CPU's compiler does as well with the pointers.
bool Custom::Call::may_go_fast() const {
    if (!custom_.fast_ || !stream_of(home).traits().is_gpu_shaped) return false;
    const std::vector<Parameter>& parameters = custom_.fast_->parameters;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const Array* array = bindings[i].array;
        if (parameters[i].form == Form::value) continue;
        if (!array) return false;
        if (parameters[i].form == Form::element &&
            (array->size() < count || array->dtype().size() != parameters[i].size))
            return false;
        for (std::size_t j = 0; j < i; ++j) {
            const Array* other = bindings[j].array;
            const bool both_read = parameters[i].flow == Flow::in && parameters[j].flow == Flow::in;
            if (!other || both_read || !may_overlap(*array, *other)) continue;
            if (!custom_.is_one_assignment_ || !coincide(*array, *other)) return false;
        }
    }
    return true;
}

void Custom::Call::flatten_elements() {
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const Array* array = bindings[i].array;
        if (recipe->parameters[i].form != Form::element || array->shape() == Shape(count)) continue;
        views_.reserve(2 * custom_.parameters_.size());
        bindings[i] = views_.emplace_back(array->as_strided(count, array->dtype().size()));
    }
}

const Array* Custom::Call::write_back() const {
    for (const auto& [given, copy] : copies_) given->with_home(home).assign(*copy);
    return copies_.empty() ? nullptr : copies_.back().first;
}

}  // namespace engine

ElementwiseKernel::ElementwiseKernel(const KernelParameters& parameters,
                                     std::string_view statements, const KernelOptions& options)
    : custom_(std::make_shared<const engine::Custom>(
          parameters, statements, "", options, [](engine::Recipe& recipe, const std::string& code) {
              recipe.body(text::concat("do {\n", code, "\n;} while (0)"));
          })) {}

Event ElementwiseKernel::run(std::span<const CustomArgument> arguments,
                             const CustomCall& call) const {
    const engine::Custom::Call bound(*custom_, arguments, call);
    const auto command =
        for_each(*bound.recipe, bound.home, bound.count, bound.bindings, call.after);
    if (!command) return bound.home.queue().marker(call.after);
    const Array* written_last = bound.write_back();
    return written_last ? written_last->events().back()
                        : event_for_user(engine::stream_of(bound.home), *command);
}

ReductionKernel::ReductionKernel(const KernelParameters& parameters,
                                 const CustomReduction& reduction, const KernelOptions& options)
    : dtype_(reduction.dtype) {
    using namespace engine;
    const std::string type = reduction.type.empty() ? device_type(dtype_) : reduction.type;
    const auto complete = [&](Recipe& recipe, const std::string& code) {
        recipe.parameters.push_back({Form::element, Flow::out, type, "anycl_out", dtype_.size()});
        Reduction{type, reduction.neutral, reduction.combine, code, "anycl_out = a"}.add_to(recipe);
    };
    const std::string code = text::concat("anycl_result = (\n", reduction.map, "\n)");
    // A reduction stores no element, so code that assigns one keeps its pointers.
    const bool has_effects = !UserCode(code).is_one_assignment();
    // Without a subscript, its `a` and `b` are no arrays of those names.
    const UserCode combine(reduction.combine);
    const std::string others =
        text::concat(reduction.neutral, ' ', combine.mentions("[") ? reduction.combine : "", ' ',
                     has_effects ? code : "");
    custom_ = std::make_shared<const Custom>(parameters, code, others, options, complete);
}

Array ReductionKernel::run(std::span<const CustomArgument> arguments, const CustomCall& call,
                           const std::optional<Array>& out) const {
    using namespace engine;
    Custom::Call bound(*custom_, arguments, call);
    if (out && (out->size() != 1 || out->dtype() != dtype_))
        refuse(Fault::value, "the result needs room for one element of ", dtype_.name());
    const Array result = out ? out->reshape({}) : Array(bound.home, {}, dtype_);
    bound.bindings.push_back(result);
    reduce(*bound.recipe, bound.home, bound.bindings,
           {bound.count, all_axes, dtype_.size(), true, call.after});
    bound.write_back();
    return out.value_or(result);
}

}  // namespace anycl
