#include "runtime/program_cache.hpp"

#include <algorithm>

#include <anycl/program.hpp>

#include "discovery/host.hpp"
#include "discovery/log.hpp"
#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "runtime/build_key.hpp"
#include "runtime/call.hpp"
#include "runtime/program_origin.hpp"
#include "runtime/program_store.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

using runtime::has_own_cache;
using runtime::if_known;
using runtime::KernelMetadata;
using runtime::StoredProgram;

/// Returns the cache's folder, or an empty string if the cache is not to be used.
std::string folder_for(const BuildCache& cache, const std::vector<Device>& devices,
                       const os::Environment& environment) {
    if (cache.use == BuildCache::Use::never || os::is_privileged()) return {};
    if (cache.use == BuildCache::Use::where_it_pays && std::ranges::all_of(devices, has_own_cache))
        return {};
    if (!cache.folder.empty()) return os::absolute_path(cache.folder);
    const auto root = discovery::Settings(environment).cache_folder;
    return root.empty() ? "" : os::join(root, "programs");
}

struct Build {
    const Context& context;
    const std::string& source;
    const std::string& options;
    /// All of the context's devices.
    std::vector<Device> devices;
    os::Environment environment = discovery::obeyed_environment();

    std::optional<std::string> key() const {
        return if_known([&] { return runtime::build_key(source, options, devices, environment); })
            .value_or(std::nullopt);
    }

    Program from_source() const { return Program(context, source).build(options); }

    std::optional<Program> from_binaries(const StoredProgram& stored) const {
        return if_known([&] {
            return Program::from_binaries(context, stored.binaries, devices).build(options);
        });
    }

    runtime::ProgramOrigin origin(const StoredProgram& stored) const {
        runtime::ProgramOrigin origin{text::decode(source).text, options,
                                      KernelMetadata::decode(stored.kernels)};
        for (std::size_t i = 0; i < devices.size(); ++i)
            origin.log_of_device[devices[i].raw()] = stored.logs[i];
        return origin;
    }

    std::optional<StoredProgram> to_store(const Program& program) const {
        if (program.devices() != devices) return std::nullopt;
        StoredProgram stored{KernelMetadata(program).encode(), program.binaries()};
        if (std::ranges::any_of(stored.binaries, [](const auto& binary) { return binary.empty(); }))
            return std::nullopt;
        for (const Device& device : devices)
            stored.logs.push_back(program.build_info<CL_PROGRAM_BUILD_LOG>(device));
        return stored;
    }
};

Program build_through(const runtime::ProgramStore& store, const std::string& key,
                      const Build& build) {
    const auto stored = store.find(key);
    if (auto program = stored ? build.from_binaries(*stored) : std::nullopt) {
        auto origin = build.origin(*stored);
        if (origin.kernels.fit(*program)) {
            discovery::log("using the cached program " + key);
            runtime::remember_origin(*program, std::move(origin));
            return std::move(*program);
        }
    }
    discovery::log("building the program " + key);
    Program program = build.from_source();
    // A header may have changed during the build.
    if (store.prepare() && build.key() == key) {
        const auto entry = if_known([&] { return build.to_store(program); }).value_or(std::nullopt);
        if (entry) store.store(key, *entry);
    }
    return program;
}

}  // namespace

/// Asking PoCL for binaries would also make it compile every kernel to machine code.
bool runtime::has_own_cache(const Device& device) {
    const auto platform = device.platform().name();
    return platform == "Portable Computing Language" || platform == "NVIDIA CUDA";
}

Program Program::build_cached(const Context& context, const std::string& source,
                              const std::string& options, const std::vector<Device>& devices,
                              const BuildCache& cache) {
    runtime::forget_unused_origins();
    const Build build{context, source, options, context.devices()};
    // A program made from the binaries of some devices would not know the others.
    if (!devices.empty() && !std::ranges::is_permutation(devices, build.devices))
        return Program(context, source).build(options, devices);
    const auto folder = folder_for(cache, build.devices, build.environment);
    const auto key = folder.empty() ? std::nullopt : build.key();
    return key ? build_through(runtime::ProgramStore(folder), *key, build) : build.from_source();
}

}  // namespace anycl
