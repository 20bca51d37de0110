// Times CUB as measure.py times the others: on the host's clock, until the device has finished.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#include <cub/cub.cuh>

namespace {

void require(bool condition, const char* what) {
    if (condition) return;
    std::fprintf(stderr, "CUB failed at: %s\n", what);
    std::exit(1);
}

template <typename Element>
Element* put(const std::vector<Element>& host) {
    Element* device = nullptr;
    require(cudaMalloc(&device, host.size() * sizeof(Element)) == cudaSuccess, "allocating");
    cudaMemcpy(device, host.data(), host.size() * sizeof(Element), cudaMemcpyHostToDevice);
    return device;
}

template <typename Element>
std::vector<Element> get(const Element* device, std::size_t count) {
    std::vector<Element> host(count);
    cudaMemcpy(host.data(), device, count * sizeof(Element), cudaMemcpyDeviceToHost);
    return host;
}

/// `run(scratch, bytes)` is one of CUB's calls, which first says how much scratch it needs.
template <typename Run>
void report(const char* name, const char* separator, const Run& run) {
    std::size_t bytes = 0;
    run(nullptr, bytes);
    void* scratch = put(std::vector<char>(bytes));
    std::vector<double> samples;
    for (int round = 0; round < 27; ++round) {
        const auto start = std::chrono::steady_clock::now();
        require(run(scratch, bytes) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess, name);
        samples.push_back(
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(samples.begin() + 2, samples.end());
    std::printf(R"("%s": {"seconds": %g, "bytes": null}%s)", name, samples[14], separator);
}

}  // namespace

int main(int, char** arguments) {
    const int size = std::atoi(arguments[1]);
    std::mt19937 random(1);
    std::vector<unsigned> keys(size);
    std::vector<int> counts(size);
    std::vector<float> values(size);
    for (int i = 0; i < size; ++i) {
        keys[i] = random();
        counts[i] = static_cast<int>(keys[i] & 7);
        values[i] = static_cast<float>(keys[i]) * 0x1p-32F;
    }
    auto *in_keys = put(keys), *out_keys = put(keys);
    auto *in_counts = put(counts), *out_counts = put(counts);
    auto *in_values = put(values), *total = put(values);

    std::printf(R"({"device": "CUDA", "figures": {)");
    report("sum", ", ", [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, in_values, total, size);
    });
    report("int32 cumsum", ", ", [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, in_counts, out_counts, size);
    });
    report("uint32 sort", "}}\n", [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, in_keys, out_keys, size);
    });

    const double exact = std::accumulate(values.begin(), values.end(), 0.0);
    require(std::abs(get(total, 1)[0] / exact - 1) < 1e-2, "the sum's check");
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    require(get(out_counts, size) == counts, "the scan's check");
    const auto sorted = get(out_keys, size);
    require(std::is_sorted(sorted.begin(), sorted.end()) &&
                std::accumulate(sorted.begin(), sorted.end(), 0U) ==
                    std::accumulate(keys.begin(), keys.end(), 0U),
            "the sort's check");
}
