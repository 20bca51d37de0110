// Standardises the columns of a table, and counts its outliers.
#include <iostream>

#include <anycl/anycl.hpp>

int main() try {
    const anycl::Queue queue(anycl::default_device());
    const anycl::Array table =
        anycl::RandomGenerator(1).normal(queue, {100'000, 4}, anycl::DType::float32, 10, 3);

    const anycl::Array scores = (table - mean(table, {.axes = 0})) / stddev(table, {.axes = 0});
    const anycl::Array outliers = scores[abs(scores) > 2];
    std::cout << outliers.size() << " of " << scores.size() << " lie two deviations out\n";
} catch (const anycl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
