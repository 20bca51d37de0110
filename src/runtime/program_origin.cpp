#include "runtime/program_origin.hpp"

#include <memory>
#include <mutex>

#include "runtime/call.hpp"

namespace anycl::runtime {
namespace {

struct Entry {
    Program program;
    std::shared_ptr<const ProgramOrigin> origin;
};

struct OriginTable {
    std::mutex mutex;
    std::map<const void*, Entry> entries;
};

/// The table is never destroyed, since the drivers may be gone by then.
OriginTable& origin_table() {
    static auto& table = *new OriginTable;
    return table;
}

/// Runs `work` on the table's entries, under its lock.
template <typename Work>
auto with_entries(const char* call, const Work& work) {
    // In a forked child, the thread that holds the lock may be gone.
    refuse_after_fork(call);
    OriginTable& table = origin_table();
    const std::scoped_lock lock(table.mutex);
    return work(table.entries);
}

std::shared_ptr<const ProgramOrigin> origin_of(const char* call, const void* program) {
    return with_entries(call, [program](const auto& entries) {
        const auto entry = entries.find(program);
        return entry == entries.end() ? nullptr : entry->second.origin;
    });
}

bool is_unused(const Program& program) {
    return if_known([&] { return program.info<CL_PROGRAM_REFERENCE_COUNT>(); }) == 1U;
}

std::optional<detail::Value> answer_about_kernel(cl_uint query, const detail::Target& target) {
    using detail::info;
    using detail::Subject;
    const auto program = if_known([&] { return info<Subject::kernel, CL_KERNEL_PROGRAM>(target); });
    const auto origin = origin_of("clGetKernelArgInfo", program.value_or(nullptr));
    if (!origin) return std::nullopt;
    const std::string name = info<Subject::kernel, CL_KERNEL_FUNCTION_NAME>(target);
    return origin->kernels.answer(name, query, target.index);
}

}  // namespace

void remember_origin(const Program& program, ProgramOrigin origin) {
    Entry entry{program, std::make_shared<const ProgramOrigin>(std::move(origin))};
    with_entries("clBuildProgram",
                 [&](auto& entries) { entries[program.raw()] = std::move(entry); });
}

void forget_unused_origins() {
    // A last release may run the caller's callbacks, so it waits until the lock is free.
    std::vector<Program> unused;
    with_entries("clBuildProgram", [&](auto& entries) {
        for (auto& [handle, entry] : entries) {
            if (is_unused(entry.program)) unused.push_back(std::move(entry.program));
        }
        for (const Program& program : unused) entries.erase(program.raw());
    });
}

std::optional<std::string> original_options(cl_program program) {
    const auto origin = origin_of("clBuildProgram", program);
    return origin ? std::optional(origin->options) : std::nullopt;
}

std::optional<detail::Value> recorded_query_result(detail::Subject subject, cl_uint query,
                                                   const detail::Target& target) {
    if (subject == detail::Subject::argument ||
        (subject == detail::Subject::kernel && query == CL_KERNEL_ATTRIBUTES)) {
        return answer_about_kernel(query, target);
    }
    if (subject == detail::Subject::program && query == CL_PROGRAM_SOURCE) {
        if (const auto origin = origin_of("clGetProgramInfo", target.handle)) return origin->source;
    }
    if (subject == detail::Subject::build && query == CL_PROGRAM_BUILD_LOG) {
        const auto origin = origin_of("clGetProgramBuildInfo", target.handle);
        if (origin && origin->log_of_device.contains(target.device))
            return origin->log_of_device.at(target.device);
    }
    return std::nullopt;
}

}  // namespace anycl::runtime
