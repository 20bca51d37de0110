// Lines of tab-separated fields: how the probe helper reports, and how verdicts are cached.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::discovery {

/// The first field says what kind of record it is.
using Record = std::vector<std::string>;

/// One line. Fields may hold any bytes.
std::string encode(const Record& record);

/// The complete records in `text`. Whatever else was printed between them is passed over.
std::vector<Record> decode(std::string_view text);

}  // namespace anycl::discovery
