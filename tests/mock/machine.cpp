#include "mock/machine.hpp"

#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace anycl::test {

Machine::Machine() { environment.set("OCL_ICD_VENDORS", folder("vendors")); }

std::string Machine::add(const std::string& name, const MockDriver& driver) const {
    auto library = driver.write(*this, "drivers/" + name + ".so");
    add_manifest(name, library);
    return library;
}

std::string Machine::add_manifest(const std::string& name, const std::string& library) const {
    return write("vendors/" + name + ".icd", library + '\n');
}

os::Completion Machine::anycl(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), command);
    return run(std::move(arguments));
}

void Machine::in_child(const std::function<void()>& body) const {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        clearenv();
        for (const auto& [name, value] : environment.variables())
            setenv(name.c_str(), value.c_str(), 1);
        EXPECT_NO_THROW(body());
        std::fflush(nullptr);
        _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0) << "the child failed";
}

}  // namespace anycl::test
