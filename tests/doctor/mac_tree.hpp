// A folder that stands for a Mac on Apple silicon, with programs in Mach-O files.
#pragma once

#include <gmock/gmock.h>

#include "binary/macho_fixtures.hpp"
#include "discovery/sources.hpp"
#include "doctor/gather/parts.hpp"

namespace anycl::test {

class MacTree : public testing::Test, protected Sandbox {
protected:
    /// Builds a program or a module that imports a function from `library`.
    std::string user_of(const std::string& library, std::string_view name,
                        const std::string& arch = "arm64") const {
        return Macho{.imports = {"clFinish"}, .flags = {library}, .arch = arch}.build(*this, name);
    }

    std::string loader(std::string_view name, const std::string& arch = "arm64") const {
        return Macho{.exports = {"clFinish"}, .arch = arch}.build(*this, name);
    }

    std::string framework() const {
        return system_stub(*this, discovery::apple_framework, {"clFinish"});
    }

    std::string executable(std::string_view name, std::string_view bytes) const {
        auto file = write(name, "");
        EXPECT_EQ(os::write_file(file, bytes, os::FileMode::executable), "");
        return file;
    }

    discovery::Host host{.root = root(), .system = os::System::macos};
    doctor::System system = doctor::describe_macos(host, {"15.5", true}, false);
};

}  // namespace anycl::test
