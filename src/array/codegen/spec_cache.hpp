// Kernel specs by their keys, so that a repeated operation generates no source text.
// These caches serve the whole process. Each DeviceState caches the programs built from the specs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "array/cache_key.hpp"
#include "array/codegen/kernel_spec.hpp"

namespace anycl::engine {

/// Returns an id that no spec has had.
std::uint64_t new_spec_id();
/// Returns the id of the spec with this text. Two different texts never get the same id.
std::uint64_t spec_id_for(const std::string& text);

const KernelSpec* find_built_in_spec(const CacheKey& key);
const KernelSpec& insert_built_in_spec(const CacheKey& key, KernelSpec spec);
std::shared_ptr<const KernelSpec> find_expression_spec(const CacheKey& key);
std::shared_ptr<const KernelSpec> insert_expression_spec(const CacheKey& key, KernelSpec spec);

/// Returns the spec of a hand-written kernel, which `make(KernelSpec&)` fills on first use.
/// There are few such specs, so they are never evicted.
template <typename Make>
const KernelSpec& built_in_spec(const CacheKey& key, const Make& make) {
    if (const KernelSpec* known = find_built_in_spec(key)) return *known;
    KernelSpec spec;
    make(spec);
    return insert_built_in_spec(key, std::move(spec));
}

/// Returns the spec of an expression graph, which `make(KernelSpec&)` fills on a miss.
/// A program can make any number of graphs, so the least recently used spec is evicted.
template <typename Make>
std::shared_ptr<const KernelSpec> expression_spec(const CacheKey& key, const Make& make) {
    if (auto known = find_expression_spec(key)) return known;
    KernelSpec spec;
    make(spec);
    return insert_expression_spec(key, std::move(spec));
}

}  // namespace anycl::engine
