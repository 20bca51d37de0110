#include "discovery/verdict_cache.hpp"

#include <random>

#include <gmock/gmock.h>

#include "os/files.hpp"
#include "support/sandbox.hpp"

namespace anycl::discovery {
namespace {

using namespace std::chrono_literals;

const std::vector<Record> passed{
    {record::stage, "load"}, {record::output, "words"}, {record::done}};
const std::vector<Record> crashed{{record::stage, "load"}, to_record({.detail = "SIGSEGV"})};

class Cache : public testing::Test, protected test::Sandbox {
protected:
    VerdictCache after(std::chrono::seconds delay) const {
        return {path("cache"), {}, start_ + delay};
    }

    const ProbeRequest request{{write("driver.so", "")}};

private:
    VerdictCache::Time start_ = std::chrono::system_clock::now();
};

TEST_F(Cache, AFailureExpiresSoonAndAPassDoesNot) {
    after(0s).store(request, crashed);
    EXPECT_TRUE(after(59s).find(request));
    EXPECT_FALSE(after(61s).find(request));
    EXPECT_FALSE(after(-1h).find(request));

    after(0s).store(request, passed);
    EXPECT_FALSE(after(1000h).find(request).value().fault);
    EXPECT_FALSE(after(61s).find({.libraries = request.libraries, .least_devices = 9}));
}

TEST_F(Cache, AnyDamageIsAMiss) {
    after(0s).store(request, passed);
    const auto file = os::find_matches(path("cache"), "probes/*").at(0);
    const auto whole = test::read(file);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        auto flipped = whole;
        flipped[at] ^= 1;
        for (const auto& damaged : {flipped, whole.substr(0, at)}) {
            write(file, damaged);
            EXPECT_FALSE(after(0s).find(request)) << damaged;
        }
    }
    after(0s).store(request, passed);
    EXPECT_EQ(after(0s).find(request).value().output, "words");
}

TEST_F(Cache, ItsSizeIsBounded) {
    const auto cache = after(0s);
    for (std::size_t i = 0; i < 2 * VerdictCache::most_files; ++i)
        cache.store({{std::to_string(i)}}, passed);
    EXPECT_LE(os::list_folder(path("cache/probes")).value.size(), VerdictCache::most_files);
}

TEST(Records, AnyBytesSurviveAmongNoise) {
    std::mt19937 random(5);
    for (int i = 0; i < 500; ++i) {
        Record fields(1 + random() % 4);
        for (auto& field : fields) {
            for (auto n = random() % 6; n > 0; --n) field += "\\\t\nnt@\0"[random() % 7];
        }
        EXPECT_THAT(decode("noise" + encode(fields) + "more\n" + encode({"cut"}).substr(0, 9)),
                    testing::ElementsAre(fields));
    }
}

}  // namespace
}  // namespace anycl::discovery
