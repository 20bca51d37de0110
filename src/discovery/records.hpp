// A record is a line of tab-separated fields. The probe helper reports in records, and the cache of
// verdicts stores them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::discovery {

/// The first field says what kind of record it is.
using Record = std::vector<std::string>;

/// Returns the record as one line. Its fields may hold any bytes.
std::string encode(const Record& record);

/// Returns the complete records in `text`, and skips whatever else was printed between them.
std::vector<Record> decode(std::string_view text);

}  // namespace anycl::discovery
