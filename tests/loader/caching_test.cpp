#include <algorithm>

#include "loader/client.hpp"
#include "os/files.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::ptrdiff_t probes_in(const std::string& trace) {
    return std::ranges::count(text::split(read(trace), "\n"), "anycl-probe");
}

TEST(Caching, ADriverIsProbedOnceWhateverElseChanges) {
    Machine machine;
    machine.add("a", MockDriver().traces_to(machine.path("trace")));
    for (const char* value : {"1", "2", "3"}) {
        machine.environment.set("UNRELATED", value);
        EXPECT_THAT(devices_on(machine), ElementsAre("a"));
    }
    EXPECT_EQ(probes_in(machine.path("trace")), 1);
}

TEST(Caching, AnUpdatedDriverIsTriedAgain) {
    const Machine machine;
    machine.add("a", MockDriver().fails("load", "crash"));
    EXPECT_THAT(devices_on(machine), IsEmpty());
    machine.add("a");
    EXPECT_THAT(devices_on(machine), ElementsAre("a"));
    machine.add("a", MockDriver().fails("list", "crash"));
    EXPECT_THAT(devices_on(machine), IsEmpty());
}

TEST(Caching, AnUpdatedDependencyIsTriedAgain) {
    const Machine machine;
    machine.add("a", MockDriver().needs_library(machine.compile("dep.so", "", {"-shared"})));
    EXPECT_THAT(devices_on(machine), ElementsAre("a"));
    machine.compile("dep.so", "__attribute__((constructor)) void f(void) { __builtin_trap(); }",
                    {"-shared"});
    EXPECT_THAT(devices_on(machine), IsEmpty());
}

TEST(Caching, AnyVariableThatTheDriverReadsDecides) {
    Machine machine;
    machine.add("a", MockDriver().fails("list", "crash").only_while_variable("VENDOR_SECRET"));
    EXPECT_THAT(devices_on(machine), ElementsAre("a"));
    machine.environment.set("VENDOR_SECRET", "1");
    EXPECT_THAT(devices_on(machine), IsEmpty());
    machine.environment.unset("VENDOR_SECRET");
    EXPECT_THAT(devices_on(machine), ElementsAre("a"));
}

TEST(Caching, FiftyProgramsMayStartAtOnce) {
    const Machine machine;
    machine.add("bad", MockDriver().fails("load", "crash"));
    machine.add("good");
    for (const auto& result :
         os::run_all({50, {{lister}, machine.environment, os::Seconds(200)}})) {
        EXPECT_EQ(result.output, "good\n");
    }
    EXPECT_EQ(os::list_folder(machine.path("home/.cache/anycl/probes")).value.size(), 2);
}

TEST(Caching, AHomeThatCannotBeWrittenCostsOnlyTime) {
    Machine machine;
    machine.add("bad", MockDriver().fails("load", "crash"));
    machine.add("good");
    for (const std::string& home :
         {machine.write("file", ""), std::string("/proc"), std::string()}) {
        machine.environment.set("HOME", home);
        EXPECT_THAT(devices_on(machine), ElementsAre("good"));
    }
    machine.environment.set("HOME", machine.path("home"));
    EXPECT_EQ(machine.run({"sh", "-c", text::concat("ulimit -f 0; exec ", lister)}).output,
              "good\n");
}

}  // namespace
}  // namespace anycl::test
