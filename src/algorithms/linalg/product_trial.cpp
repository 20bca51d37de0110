#include "algorithms/linalg/product_trial.hpp"

#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "array/binding_hooks.hpp"

namespace anycl::engine {
namespace {

/// Holds an operand of the trial, with one line after another.
struct TrialOperand {
    TrialOperand(std::int64_t tile, std::int64_t depth, bool is_dense_in_depth,
                 std::minstd_rand& random) {
        // The columns of the result are a multiple of 8, so that it is stored in vectors too.
        const std::int64_t lines = tile + 8;
        const std::int64_t pitch = divide_up((is_dense_in_depth ? depth : lines) + 1, 8) * 8;
        layout = {lines, is_dense_in_depth ? pitch : 1, is_dense_in_depth ? 1 : pitch};
        layout.cut(tile);
        elements.assign(pitch * (is_dense_in_depth ? lines : depth),
                        std::numeric_limits<float>::quiet_NaN());
        for (std::int64_t line = 0; line < lines; ++line) {
            for (std::int64_t k = 0; k < depth; ++k) at(line, k) = static_cast<float>(random() % 3);
        }
    }
    float& at(std::int64_t line, std::int64_t k) {
        return elements[line * layout.line_stride + k * layout.depth_stride];
    }

    ProductOperand layout{};
    std::vector<float> elements;
};

std::vector<std::byte> bytes_in(DType dtype, const std::vector<float>& values) {
    const auto size = static_cast<std::size_t>(dtype.size());
    std::vector<std::byte> bytes(values.size() * size);
    for (std::size_t i = 0; i < values.size(); ++i)
        std::memcpy(&bytes[i * size], Scalar(values[i]).to(dtype).data(), size);
    return bytes;
}

std::vector<float> expected_product(TrialOperand& left, TrialOperand& right, std::int64_t depth) {
    std::vector<float> product;
    for (std::int64_t row = 0; row < left.layout.lines; ++row) {
        for (std::int64_t column = 0; column < right.layout.lines; ++column) {
            float& total = product.emplace_back();
            for (std::int64_t k = 0; k < depth; ++k) total += left.at(row, k) * right.at(column, k);
        }
    }
    return product;
}

}  // namespace

bool passes_product_trial(const ProductLaunch& launch, const Kernel& kernel,
                          const ProductTrial& trial) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): each trial is to be the same
    std::minstd_rand random;
    TrialOperand left(trial.tile_rows, trial.depth, trial.is_left_dense_in_depth, random);
    TrialOperand right(trial.tile_columns, trial.depth, trial.is_right_dense_in_depth, random);
    ProductPlan plan{left.layout, right.layout, trial.depth, trial.depth};
    plan.tasks = plan.tiles();
    const std::vector<std::byte> expected =
        bytes_in(launch.dtype, expected_product(left, right, trial.depth));
    std::vector<std::byte> product(expected.size(), std::byte{0xFF});
    // An indexer of zeros finds the first matrix at the start of each buffer.
    const std::vector<std::byte> indexer(launch.indexer.argument_bytes());

    const DeviceState& device_state = launch.stream.device_state();
    const Context& context = device_state.context_state->context;
    try {
        binding_hooks.run_slow([&] {
            const Queue queue(context, device_state.device);
            const auto upload = [&](const std::vector<std::byte>& bytes) {
                Buffer buffer(context, bytes.size());
                queue.write(buffer, bytes);
                return buffer;
            };
            const Buffer results = upload(product);
            const Buffer rows = upload(bytes_in(launch.dtype, left.elements));
            const Buffer columns = upload(bytes_in(launch.dtype, right.elements));
            kernel(queue, Range(plan.tasks * trial.group).local(trial.group), plan, results, rows,
                   columns, Argument(Argument::Kind::raw, indexer.data(), indexer.size()));
            queue.read(results, product);
        });
    } catch (const Error&) {
        return false;
    }
    return product == expected;
}

}  // namespace anycl::engine
