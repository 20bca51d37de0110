#include "array/codegen/spec_cache.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "array/lru_cache.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {
namespace {

struct SpecCache {
    std::mutex mutex;
    std::unordered_map<CacheKey, KernelSpec, CacheKey::Hash> built_ins;
    LruCache<CacheKey, std::shared_ptr<const KernelSpec>, CacheKey::Hash> expressions{
        max_cached_kernels};
    /// A text that was evicted gets a new id, which only costs a rebuild.
    LruCache<std::string, std::uint64_t> ids{max_cached_kernels};

    /// It is never destroyed, as other threads may still run operations at exit.
    static SpecCache& instance() {
        runtime::refuse_after_fork("Array");
        static auto& cache = *new SpecCache;
        return cache;
    }
};

}  // namespace

std::uint64_t new_spec_id() {
    static std::atomic<std::uint64_t> last_id = 0;
    return ++last_id;
}

std::uint64_t spec_id_for(const std::string& text) {
    SpecCache& cache = SpecCache::instance();
    const std::scoped_lock lock(cache.mutex);
    return cache.ids.insert(text, new_spec_id());
}

const KernelSpec* find_built_in_spec(const CacheKey& key) {
    SpecCache& cache = SpecCache::instance();
    const std::scoped_lock lock(cache.mutex);
    const auto found = cache.built_ins.find(key);
    return found == cache.built_ins.end() ? nullptr : &found->second;
}

const KernelSpec& insert_built_in_spec(const CacheKey& key, KernelSpec spec) {
    spec.finalize();
    SpecCache& cache = SpecCache::instance();
    const std::scoped_lock lock(cache.mutex);
    return cache.built_ins.try_emplace(key, std::move(spec)).first->second;
}

std::shared_ptr<const KernelSpec> find_expression_spec(const CacheKey& key) {
    SpecCache& cache = SpecCache::instance();
    const std::scoped_lock lock(cache.mutex);
    const auto* found = cache.expressions.find(key);
    return found ? *found : nullptr;
}

std::shared_ptr<const KernelSpec> insert_expression_spec(const CacheKey& key, KernelSpec spec) {
    spec.finalize();
    auto shared = std::make_shared<const KernelSpec>(std::move(spec));
    SpecCache& cache = SpecCache::instance();
    const std::scoped_lock lock(cache.mutex);
    return cache.expressions.insert(key, std::move(shared));
}

}  // namespace anycl::engine
