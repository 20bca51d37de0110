#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Builds a layer of four slots that appends its tag to each device's name.
std::string make_layer(const Machine& machine, const std::string& tag, const std::string& init) {
    const auto* source = R"(
        #include <string.h>
        typedef int (*GetInfo)(void*, unsigned, size_t, void*, size_t*);
        static void* const* below;
        static int get_device_info(void* device, unsigned query, size_t size, void* value, size_t* out) {
            int error = ((GetInfo)below[3])(device, query, size, value, out);
            if (query == 0x102B && value) strcat(value, TAG);
            return error;
        }
        static void* table[] = {0, 0, 0, get_device_info};
        int clGetLayerInfo(unsigned query, size_t size, void* value, size_t* out) {
            *(unsigned*)value = 100;
            return 0;
        }
        int INIT(unsigned count, void* const* next, unsigned* own_count, void*** own) {
            below = next;
            *own_count = 4;
            *own = table;
            return 0;
        })";
    return machine.compile(tag + ".so", source,
                           {"-shared", "-DTAG=\"" + tag + '"', "-DINIT=" + init});
}

TEST(Layers, FilesComeFirstAndTheLastIsOutermost) {
    Machine machine;
    machine.add("gpu");
    const auto one = make_layer(machine, "1", "clInitLayer");
    const auto two = make_layer(machine, "2", "clInitLayerWithProperties");
    const auto three = make_layer(machine, "3", "clInitLayer");
    machine.write("layers/b.lay", two + "\r\n");
    machine.write("layers/a.lay", one);
    machine.environment.set("OPENCL_LAYER_PATH", machine.path("layers"));
    machine.environment.set("OPENCL_LAYERS", three + ':' + one);
    EXPECT_THAT(devices_on(machine), ElementsAre("gpu123"));
}

TEST(Layers, ABrokenOneIsSkippedAndTheVariableIsLeftAlone) {
    Machine machine;
    machine.add("gpu");
    const auto good = make_layer(machine, "+", "clInitLayer");
    const auto list = text::join({"/no/such.so", make_layer(machine, "x", "other"),
                                  machine.write("cut.so", read(good).substr(0, 5000)), good},
                                 ":");
    machine.environment.set("OPENCL_LAYERS", list);
    EXPECT_THAT(log_of(machine), HasSubstr("it is not a layer"));
    machine.in_child([&list] {
        EXPECT_EQ(name_of(first_device()), "gpu+");
        EXPECT_EQ(std::getenv("OPENCL_LAYERS"), list);
    });
}

}  // namespace
}  // namespace anycl::test
