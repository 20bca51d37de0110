#include <complex>
#include <numbers>

#include <anycl/array/convolution.hpp>
#include <anycl/array/fft.hpp>
#include <anycl/array/polynomials.hpp>

#include "algorithms/fft/plan_cache.hpp"
#include "algorithms/fft/vkfft.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

ANYCL_IN_EACH_VARIANT(Signals);

TEST_P(Signals, ConvolveAndPolynomials) {
    const Array left = to_device(queue, std::vector{1, 2, 3});
    const Array right = to_device(queue, std::vector{1, -1});
    EXPECT_EQ(convolve(left, right).to_vector<int>(), (std::vector{1, 1, 1, -3}));
    EXPECT_EQ(correlate(left, right).to_vector<int>(), (std::vector{-1, -1}));
    EXPECT_EQ(polyval(left, right).to_vector<int>(), (std::vector{6, 2}));
}

struct Fourier : testing::Test {
    Queue queue = queue_with_variant("gpu");
    const engine::AxisTransform eight{.length = 8, .is_real = true};

protected:
    void SetUp() override {
        if (engine::vkfft::is_available) return;
        EXPECT_THAT([&] { fft::fft(ones(queue, 8, DType::float32)); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr("needs VkFFT")));
        GTEST_SKIP() << "this build has no VkFFT";
    }
};

TEST_F(Fourier, ADelayTurnsEachTerm) {
    const Array delay = to_device(queue, std::vector<float>{0, 1});
    const auto spectrum = fft::rfft(delay, {.length = 8}).to_vector<std::complex<float>>();
    ASSERT_EQ(spectrum.size(), 5U);
    for (std::size_t k = 0; k < spectrum.size(); ++k) {
        const float angle = -std::numbers::pi_v<float> * static_cast<float>(k) / 4;
        EXPECT_LT(std::abs(spectrum[k] - std::polar(1.0F, angle)), 1e-6) << k;
    }
    EXPECT_THROW(fft::rfft(delay, {.axis = 1}), ArrayError);
}

TEST_F(Fourier, TheTrialRefusesAPlanForAnotherTransformOrWithoutKernels) {
    if (!has_groups(queue)) GTEST_SKIP() << "the device has groups of one work-item";
    engine::AxisTransform inverse = eight;
    inverse.is_inverse = true;
    const Placement placement(queue);
    const engine::FftPlan plan = record_fft_plan(engine::device_state_of(placement), inverse);
    EXPECT_TRUE(passes_trial(plan, inverse, placement));
    EXPECT_FALSE(passes_trial(engine::FftPlan(), inverse, placement));
    inverse.is_normalized = true;
    EXPECT_FALSE(passes_trial(plan, inverse, placement));
}

TEST(FftPlanCache, KeepsTheMostRecentPlansWithinItsLimits) {
    const Placement placement(queue_with_variant("gpu"));
    const engine::DeviceState& device_state = engine::device_state_of(placement);
    engine::FftPlanCache cache(2, 100);
    const auto insert = [&](std::int64_t length, std::int64_t table_bytes) {
        cache.insert(
            device_state, {.length = length},
            std::make_shared<engine::FftPlan>(engine::FftPlan{.table_bytes = table_bytes}));
    };
    const auto has = [&](std::int64_t length) {
        return cache.find(device_state, {.length = length}) != nullptr;
    };
    insert(2, 10);
    insert(3, 10);
    EXPECT_TRUE(has(2));
    insert(4, 10);
    EXPECT_TRUE(!has(3) && has(2) && has(4));
    insert(5, 200);
    EXPECT_TRUE(has(5) && !has(4));

    const Placement in_other_context(queue_with_variant("gpu"));
    EXPECT_EQ(cache.find(engine::device_state_of(in_other_context), {.length = 5}), nullptr);
}

}  // namespace
}  // namespace anycl::test
