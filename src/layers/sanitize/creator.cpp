#include "layers/sanitize/creator.hpp"

#include "layers/queries.hpp"

namespace anycl::layers::sanitize {

void Creator::create(Call& call) {
    const ObjectKind kind = call.signature().result.kind;
    const PlaceId place = state_.places.current();
    const auto add = [&](const std::shared_ptr<Object>& object, ObjectKind its_kind, void* handle) {
        object->kind = its_kind;
        object->handle = handle;
        object->created = place;
        const std::scoped_lock lock(state_.mutex);
        if (!object->parent)
            object->parent = state_.registry.find<Context>(call.object<cl_context>());
        state_.registry.add(object);
    };
    if (kind == ObjectKind::memory) {
        if (const auto memory = buffers_.create(call, place))
            add(memory, kind, from_word<void*>(call.result));
        return;
    }

    if (call.slot == ANYCL_SLOT(clCreateKernelsInProgram)) {
        const auto [program, capacity, kernels, programs_count] =
            call.as(&api::Table::clCreateKernelsInProgram);
        cl_uint count = 0;
        call.conclude(below().clCreateKernelsInProgram(program, capacity, kernels,
                                                       programs_count ? programs_count : &count));
        if (!call.succeeded() || !kernels) return;
        for (const cl_kernel kernel : std::span(kernels, programs_count ? *programs_count : count))
            add(describe_new(call, ObjectKind::kernel, kernel), ObjectKind::kernel, kernel);
        return;
    }
    call.forward();
    // A link that fails may still give a program, for its log.
    if (auto* handle = from_word<void*>(call.result); handle && kind != ObjectKind::none)
        add(describe_new(call, kind, handle), kind, handle);
}

std::shared_ptr<ProgramFacts> Creator::facts_of_new_program(const Call& call) {
    if (call.slot == ANYCL_SLOT(clCreateProgramWithSource))
        return std::make_shared<ProgramFacts>(source_in(call));
    std::vector<std::shared_ptr<ProgramFacts>> parts;
    if (call.slot == ANYCL_SLOT(clLinkProgram)) {
        const auto arguments = call.as(&api::Table::clLinkProgram);
        for (const cl_program input : std::span(std::get<5>(arguments), std::get<4>(arguments))) {
            if (const auto program = state_.find<Program>(input)) parts.push_back(program->facts);
        }
    }
    return ProgramFacts::linked(parts);
}

std::shared_ptr<Object> Creator::describe_new(const Call& call, ObjectKind kind, void* handle) {
    switch (kind) {
        case ObjectKind::context: {
            auto context = std::make_shared<Context>();
            if (!receipts_.empty())
                context->guard_zones = std::make_shared<GuardZones>(static_cast<cl_context>(handle),
                                                                    receipts_, state_.reporter);
            return context;
        }
        case ObjectKind::queue: {
            const auto raw = static_cast<cl_command_queue>(handle);
            auto queue = std::make_shared<Queue>();
            queue->number = ++queue_count_;
            queue->is_on_cpu = is_cpu(device_of(raw));
            queue->order = std::make_shared<QueueOrder>(QueueOrder{is_in_order(raw)});
            return queue;
        }
        case ObjectKind::program: {
            auto program = std::make_shared<Program>();
            program->facts = facts_of_new_program(call);
            return program;
        }
        case ObjectKind::kernel: {
            auto kernel = std::make_shared<Kernel>();
            const auto original = state_.find<Kernel>(call.object<cl_kernel>());
            kernel->parent =
                original ? original->parent : state_.find<Program>(call.object<cl_program>());
            const auto facts =
                kernel->parent ? static_cast<Program&>(*kernel->parent).facts : nullptr;
            kernel->facts = (facts ? facts : std::make_shared<ProgramFacts>())
                                ->facts_of(static_cast<cl_kernel>(handle));
            if (original) kernel->arguments = original->arguments;
            kernel->arguments.resize(kernel->facts->parameters.size());
            return kernel;
        }
        case ObjectKind::event: {
            auto event = std::make_shared<Event>();
            if (call.slot == ANYCL_SLOT(clCreateUserEvent)) {
                event->step = std::make_shared<Step>();
            } else {
                const std::scoped_lock lock(state_.mutex);
                state_.lose_sight("made an event from a fence of another API");
            }
            return event;
        }
        default: return std::make_shared<Object>();
    }
}

}  // namespace anycl::layers::sanitize
