#include "mock/mock_driver.hpp"

#include <cstdio>

#include "mock/scenario.hpp"
#include "text/strings.hpp"

namespace anycl::test {

MockDriver& MockDriver::set(const std::string& key, const std::string& value) {
    scenario_ += text::concat(key, '=', value, mock::entry_end);
    return *this;
}

MockDriver& MockDriver::version(int major, int minor) {
    return set("version", text::concat(major, '.', minor));
}

MockDriver& MockDriver::device(const std::string& type, const std::string& name,
                               const std::string& pci) {
    return set("device", text::concat(type, '|', name, '|', pci));
}

MockDriver& MockDriver::fails(const std::string& stage, const std::string& how,
                              const std::string& device) {
    return set(text::concat("fails-", stage, device), how);
}

MockDriver& MockDriver::meets(const std::string& own, const std::string& other) {
    return set("meets", own).set("meets", other);
}

std::string MockDriver::write(const Sandbox& box, const std::string& name) const {
    // Each write makes a new file, as a package manager does.
    std::remove(box.path(name).c_str());
    return box.write(name, text::concat(read(ANYCL_MOCK_LIBRARY), scenario_, mock::scenario_end,
                                        scenario_.size()));
}

}  // namespace anycl::test
