#include <string>

#include "array/codegen/spec_cache.hpp"
#include "array/lru_cache.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::CacheKey;
using engine::LruCache;

TEST(KernelCache, EvictsOnlyTheLeastRecentlyUsedEntry) {
    LruCache<int, std::string> cache(3);
    for (const int key : {1, 2, 3}) cache.insert(key, std::to_string(key));
    cache.find(1);
    EXPECT_EQ(cache.insert(2, "later"), "2");
    cache.insert(4, "4");
    EXPECT_EQ(cache.size(), 3);
    EXPECT_EQ(cache.find(3), nullptr);
    for (const int key : {1, 2, 4}) EXPECT_NE(cache.find(key), nullptr) << key;
}

TEST(KernelCache, TellsKeysApartWhoseHashesCollide) {
    // The second word of one key undoes the difference that its first word made.
    const std::uint64_t start = engine::hash_of("family");
    const std::uint64_t difference =
        engine::hash_combine(start, 1) ^ engine::hash_combine(start, 2);
    const CacheKey first("family", 1, 0);
    const CacheKey second("family", 2, difference);
    ASSERT_EQ(CacheKey::Hash()(first), CacheKey::Hash()(second));

    LruCache<CacheKey, int, CacheKey::Hash> cache(8);
    cache.insert(first, 1);
    EXPECT_EQ(cache.find(second), nullptr);
    EXPECT_EQ(cache.insert(second, 2), 2);
    EXPECT_EQ(*cache.find(first), 1);
}

TEST(KernelCache, ComparesEveryPartOfALongKey) {
    const auto key_with_one_at = [](int position) {
        CacheKey key("long");
        for (int i = 0; i < 50; ++i) key.append(i == position);
        return key;
    };
    for (int position = 0; position < 50; ++position) {
        EXPECT_TRUE(key_with_one_at(position) == key_with_one_at(position));
        EXPECT_FALSE(key_with_one_at(position) == key_with_one_at(-1)) << position;
    }
}

TEST(KernelCache, KeepsAProgramInUseWhileOthersComeAndGo) {
    const Placement placement(queue_with_variant("cpu"));
    int builds = 0;
    const auto use = [&](std::size_t number) {
        engine::device_state_of(placement).cached(CacheKey("test", number), [&] {
            ++builds;
            return engine::CompiledProgram();
        });
    };
    for (std::size_t other = 1; other <= engine::max_cached_kernels + 10; ++other) {
        use(0);
        use(other);
    }
    EXPECT_EQ(std::exchange(builds, 0), engine::max_cached_kernels + 11);
    use(1);
    EXPECT_EQ(builds, 1);
}

TEST(KernelCache, GivesSpecsOneIdOnlyIfTheyAreEqual) {
    const auto id_for = [](const char* body) {
        return engine::KernelSpec().write("x", DType::int32).body(body).finalize().id;
    };
    EXPECT_EQ(id_for("x = 1"), id_for("x = 1"));
    EXPECT_NE(id_for("x = 1"), id_for("x = 2"));
}

}  // namespace
}  // namespace anycl::test
