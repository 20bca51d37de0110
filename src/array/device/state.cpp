#include "array/device/state.hpp"

#include <algorithm>
#include <bit>

#include "array/binding_hooks.hpp"
#include "array/codegen/private_names.hpp"
#include "array/errors.hpp"
#include "runtime/call.hpp"
#include "runtime/event.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl {
namespace engine {
namespace {

constexpr std::string_view prelude =
#include "prelude.cl.inc"
    ;

/// Past this, a program makes kernels in a loop, and the cache starts again.
constexpr std::size_t most_programs = 4096;
/// Streams outlive their arrays, so that the next array finds the kernels built.
constexpr std::size_t most_idle_streams = 16;

struct Registry {
    std::recursive_mutex mutex;
    std::vector<std::weak_ptr<Commons>> commons;
    std::vector<std::weak_ptr<Site>> sites;
    /// The last used comes last.
    std::vector<std::shared_ptr<const Stream>> streams;

    /// Never destroyed: at exit the drivers may be gone.
    static Registry& instance() {
        runtime::refuse_after_fork("Array");
        static auto& registry = *new Registry;
        return registry;
    }

    void drop_idle_streams(const Commons& in_use) {
        auto idle = static_cast<std::size_t>(
            std::ranges::count(streams, 1, &std::shared_ptr<const Stream>::use_count));
        std::erase_if(streams, [&](const std::shared_ptr<const Stream>& stream) {
            if (stream.use_count() > 1) return false;
            // A context that was left must not keep its memory. The pool's events may also be all
            // that still refers to the queue.
            if (Commons& other = *stream->site().commons; &other != &in_use) {
                const auto lock = other.lock();
                other.outcomes.update();
                other.pool.free_held();
            }
            return idle-- > most_idle_streams || runtime::is_last_reference(stream->queue());
        });
    }
};

template <typename Entry>
std::shared_ptr<Entry> find_or_add(std::vector<std::weak_ptr<Entry>>& entries, const auto& matches,
                                   const auto&... arguments) {
    std::erase_if(entries, [](const auto& entry) { return entry.expired(); });
    for (const auto& weak : entries) {
        if (auto entry = weak.lock(); entry && matches(*entry)) return entry;
    }
    auto entry = std::make_shared<Entry>(arguments...);
    entries.push_back(entry);
    return entry;
}

void require_success(WaitList events) {
    const cl_context context = events.events().front().info<CL_EVENT_CONTEXT>();
    std::shared_ptr<Commons> commons;
    {
        Registry& registry = Registry::instance();
        const std::scoped_lock lock(registry.mutex);
        for (const auto& weak : registry.commons) {
            if (auto known = weak.lock(); known && known->context.raw() == context) commons = known;
        }
    }
    if (!commons) return;
    const auto lock = commons->lock();
    commons->outcomes.require_success(events);
}

bool needs_float64(DType dtype) { return dtype.part() == DType::float64; }

}  // namespace

Commons::Commons(const Context& shared_context) : context(shared_context), pool(shared_context) {
    runtime::check_after_wait = require_success;
}

std::shared_ptr<Commons> Commons::of(const Context& context) {
    Registry& registry = Registry::instance();
    const std::scoped_lock lock(registry.mutex);
    return find_or_add(
        registry.commons, [&](const Commons& known) { return known.context == context; }, context);
}

std::unique_lock<std::recursive_mutex> Commons::lock() {
    runtime::refuse_after_fork("Array");
    return std::unique_lock(mutex);
}

Site::Site(std::shared_ptr<Commons> shared_commons, Device shared_device)
    : commons(std::move(shared_commons)), device(std::move(shared_device)), traits(device) {}

void Site::require(DType dtype) const {
    if (traits.has_float64 || !needs_float64(dtype)) return;
    refuse(Fault::type, "the device '", traits.name, "' has no ", dtype.name(), "; use ",
           dtype == DType::float64 ? "float32" : "complex64");
}

DType Site::affordable(DType dtype) const {
    if (traits.has_float64 || !needs_float64(dtype)) return dtype;
    const DType single = dtype == DType::float64 ? DType::float32 : DType::complex64;
    host.warn_of_downcast(text::concat("the result is ", single.name(), ", as the device '",
                                       traits.name, "' has no ", dtype.name()));
    return single;
}

std::shared_ptr<const Built> Site::find(ProgramKey key) {
    const auto lock = commons->lock();
    const auto found = programs_.find(key);
    return found == programs_.end() ? nullptr : found->second;
}

Built Site::build(const Source& source) const {
    if (!traits.has_int64) {
        throw Error(
            "Array", CL_INVALID_DEVICE,
            text::concat("arrays cannot compute on '", traits.name,
                         "', whose embedded profile lacks 64-bit integers (cles_khr_int64)"));
    }
    Built built{.largest_group = traits.largest_group};
    // Even from its own cache, PoCL takes 50 ms to build, and 2 ms from a binary. But to give one,
    // it compiles every kernel, needed or not.
    BuildCache cache;
    if (source.kernels.size() == 1) cache.use = BuildCache::Use::always;
    if (!host.may_cache()) cache.use = BuildCache::Use::never;
    const std::string defines =
        text::concat("#define ANYCL_LAUNCH_BITS ", launch_bits, '\n',
                     traits.tuning.drops_restrict ? "#define restrict\n" : "");
    host.run_slow([&] {
        // Some compilers count their warnings on standard error.
        const std::string options = source.options + " -w";
        const Program program = Program::build_cached(
            commons->context, text::concat(defines, prelude, with_private_names(source.text)),
            options, {device}, cache);
        for (const std::string& name : source.kernels) {
            const Kernel& kernel = built.kernels.emplace_back(program.kernel(name));
            const auto limit = kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device);
            built.largest_group =
                std::min(built.largest_group, static_cast<std::int64_t>(std::bit_floor(limit)));
        }
    });
    return built;
}

std::shared_ptr<const Built> Site::keep(ProgramKey key, Built built) {
    auto shared = std::make_shared<const Built>(std::move(built));
    const auto lock = commons->lock();
    if (programs_.size() >= most_programs) programs_.clear();
    return programs_.try_emplace(key, std::move(shared)).first->second;
}

Stream::Stream(const Queue& queue, std::shared_ptr<Site> site) : site_(std::move(site)) {
    static std::atomic<std::uint64_t> last_serial = 0;
    const auto properties = queue.info<CL_QUEUE_PROPERTIES>();
    timeline_ = std::make_shared<const Timeline>(
        Timeline{queue, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, ++last_serial});
    Commons& commons = *site_->commons;
    const auto lock = commons.lock();
    // Events also order a queue that is out of order, and carry the times of one that profiles.
    commons.needs_events |= commons.has_stream || properties != 0 || !traits().is_gpu_shaped;
    commons.has_stream = true;
}

std::shared_ptr<const Stream> Stream::of(const Queue& queue) {
    Registry& registry = Registry::instance();
    const std::scoped_lock lock(registry.mutex);
    auto& streams = registry.streams;
    const auto found = std::ranges::find(streams, queue, &Stream::queue);
    if (found != streams.end()) {
        std::rotate(found, std::next(found), streams.end());
        return streams.back();
    }
    const auto commons = Commons::of(queue.context());
    const Device device = queue.device();
    const auto is_this_site = [&](const Site& known) {
        return known.commons == commons && known.device == device;
    };
    auto site = find_or_add(registry.sites, is_this_site, commons, device);
    registry.drop_idle_streams(*commons);
    return streams.emplace_back(std::make_shared<const Stream>(queue, std::move(site)));
}

Place::Place(std::shared_ptr<Commons> commons, std::shared_ptr<const Stream> stream)
    : commons_(std::move(commons)), stream_(std::move(stream)) {}

const Stream& Place::stream() const {
    if (!stream_) refuse(Fault::value, "the array has no queue; give it one with with_queue()");
    return *stream_;
}

std::shared_ptr<Storage> Place::allocate(std::int64_t size) const {
    if (stream_) return std::make_shared<Storage>(*stream_, size);
    Block block{.size = size};
    if (size > 0) block.buffer = Buffer(commons_->context, static_cast<std::size_t>(size));
    return std::make_shared<Storage>(commons_, std::move(block), nullptr);
}

}  // namespace engine

Home::Home(const Queue& queue) {
    auto stream = engine::Stream::of(queue);
    place_ = std::make_shared<const engine::Place>(stream->site().commons, std::move(stream));
}

const Queue& Home::queue() const { return place().stream().queue(); }

const engine::Place& Home::place() const {
    if (!place_) engine::refuse(engine::Fault::value, "the array is null");
    return *place_;
}

}  // namespace anycl
