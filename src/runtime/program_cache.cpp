#include "runtime/program_cache.hpp"

#include <algorithm>
#include <atomic>

#include "discovery/host.hpp"
#include "discovery/log.hpp"
#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "runtime/build_key.hpp"
#include "runtime/call.hpp"
#include "runtime/program_origin.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace runtime {
namespace {

/// Returns the cache's folder, or an empty string if the cache is not to be used.
std::string folder_for(const BuildCache& cache, const std::vector<Device>& devices,
                       const os::Environment& environment) {
    if (cache.use == BuildCache::Use::never || os::is_privileged()) return {};
    const discovery::Settings settings(environment);
    // A binary would hide the source and the parameters' names from the sanitizer.
    if (settings.sanitizing) return {};
    if (cache.use == BuildCache::Use::where_it_pays && std::ranges::all_of(devices, has_own_cache))
        return {};
    if (!cache.folder.empty()) return os::absolute_path(cache.folder);
    return settings.cache_folder.empty() ? "" : os::join(settings.cache_folder, "programs");
}

}  // namespace

bool has_own_cache(const Device& device) {
    const auto platform = device.platform().name();
    return platform == "Portable Computing Language" || platform == "NVIDIA CUDA";
}

/// PoCL's binary holds each kernel for any work-group size. A launch still compiles the kernel for
/// its own size.
bool compiles_again_for_binary(const Device& device) {
    return device.platform().name() == "Portable Computing Language";
}

CachedBuild::CachedBuild(Context context, std::string source, std::string options,
                         std::vector<Device> devices, const BuildCache& cache, int counted_builds)
    : context_(std::move(context)),
      source_(std::move(source)),
      options_(std::move(options)),
      targets_(std::move(devices)),
      devices_(context_.devices()),
      counted_builds_(counted_builds),
      environment_(discovery::obeyed_environment()) {
    // A program made from the binaries of some devices would not know the others.
    if (!targets_.empty() && !std::ranges::is_permutation(targets_, devices_)) return;
    targets_.clear();
    folder_ = folder_for(cache, devices_, environment_);
    if (!folder_.empty()) key_ = current_key();
}

bool CachedBuild::was_built_before() const { return key_ && ProgramStore(folder_).has(*key_); }

Program CachedBuild::run() const {
    forget_unused_origins();
    if (!key_) return Program(context_, source_).build(options_, targets_);
    const StoredProgram stored = ProgramStore(folder_).find(*key_).value_or(StoredProgram());
    if (auto program = from_binaries(stored)) {
        discovery::log("using the cached program " + *key_);
        return std::move(*program);
    }
    discovery::log(stored.builds == 0 ? "building the program " + *key_
                                      : text::concat("using the cached program ", *key_,
                                                     ", if the driver's own cache still has it"));
    Program program = Program(context_, source_).build(options_);
    if (stored.builds == 0 || counted_builds_ != never_store) store(program, stored.builds);
    return program;
}

std::optional<std::string> CachedBuild::current_key() const {
    return if_known([&] { return build_key(source_, options_, devices_, environment_); })
        .value_or(std::nullopt);
}

std::optional<Program> CachedBuild::from_binaries(const StoredProgram& stored) const {
    if (stored.binaries.empty()) return std::nullopt;
    auto program = if_known([&] {
        return Program::from_binaries(context_, stored.binaries, devices_).build(options_);
    });
    if (!program) return std::nullopt;
    ProgramOrigin origin{text::decode(source_).text, options_,
                         KernelMetadata::decode(stored.kernels)};
    if (!origin.kernels.fit(*program)) return std::nullopt;
    for (std::size_t i = 0; i < devices_.size(); ++i)
        origin.log_of_device[devices_[i].raw()] = stored.logs[i];
    remember_origin(*program, std::move(origin));
    return program;
}

std::optional<StoredProgram> CachedBuild::to_store(const Program& program) const {
    if (program.devices() != devices_) return std::nullopt;
    StoredProgram stored{KernelMetadata(program).encode(), program.binaries()};
    if (std::ranges::any_of(stored.binaries, [](const auto& binary) { return binary.empty(); }))
        return std::nullopt;
    for (const Device& device : devices_)
        stored.logs.push_back(program.build_info<CL_PROGRAM_BUILD_LOG>(device));
    return stored;
}

void CachedBuild::store(const Program& program, int earlier_builds) const {
    const ProgramStore store(folder_);
    // A header may have changed during the build.
    if (!key_ || !store.prepare() || current_key() != key_) return;
    const bool only_counts = earlier_builds < counted_builds_;
    // All of a script's programs come due in the same run, which would be as slow as its first.
    static std::atomic<bool> has_stored_a_counted_program = false;
    if (!only_counts && counted_builds_ > 0 && has_stored_a_counted_program.exchange(true)) return;
    const std::optional<StoredProgram> entry =
        only_counts ? StoredProgram{.builds = earlier_builds + 1}
                    : if_known([&] { return to_store(program); }).value_or(std::nullopt);
    if (entry) store.store(*key_, *entry);
}

}  // namespace runtime

Program Program::build_cached(const Context& context, const std::string& source,
                              const std::string& options, const std::vector<Device>& devices,
                              const BuildCache& cache) {
    return runtime::CachedBuild(context, source, options, devices, cache).run();
}

}  // namespace anycl
