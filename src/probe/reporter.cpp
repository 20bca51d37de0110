#include "probe/reporter.hpp"

#include "os/helper.hpp"

namespace anycl::probe {

void report(const discovery::Record& record) { os::write_to_parent(discovery::encode(record)); }

void report(discovery::Stage stage) {
    report({discovery::record::stage, std::string(name_of(stage))});
}

}  // namespace anycl::probe
