#include <iostream>

#include <anycl/anycl.hpp>

int main() try {
    const anycl::Device device = anycl::default_device();
    std::cout << "Work-item sizes:";
    for (const auto size : device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>()) std::cout << ' ' << size;
    std::cout << "\nWork-group size: " << device.info<CL_DEVICE_MAX_WORK_GROUP_SIZE>()
              << "\nGlobal memory: " << device.info<CL_DEVICE_GLOBAL_MEM_SIZE>()
              << "\nLargest allocation: " << device.info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()
              << "\nLocal memory: " << device.info<CL_DEVICE_LOCAL_MEM_SIZE>()
              << "\nCompute units: " << device.info<CL_DEVICE_MAX_COMPUTE_UNITS>() << '\n';
    const anycl::Queue queue(device);
    const anycl::Program program(queue.context(), R"(kernel void copy(global int* a, global int* b)
                                                { b[get_global_id(0)] = a[get_global_id(0)]; })");
    const std::vector values{3, 1, 4, 1, 5, 9, 2, 6};
    const anycl::Buffer to(queue.context(), values.size() * sizeof(int));
    program.build().kernel("copy")(queue, values.size(), anycl::Buffer(to.context(), values), to);
    return queue.read<int>(to) == values ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
