#include "binary/api_sets.hpp"

#include "binary/input.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::uint64_t set_size = 24;
constexpr std::uint64_t host_size = 20;

/// Reads the name whose offset and size stand at `at`. The text is ASCII, stored as UTF-16.
std::string name_at(const Fields& schema, std::uint64_t at) {
    const std::uint64_t start = schema.u32(at);
    const auto size = schema.u32(at + 4);
    check_limit(size, 512, "bytes in the name of an API set");
    std::string name;
    for (std::uint64_t i = 0; i < size; i += 2) name += static_cast<char>(schema.u8(start + i));
    return text::lower(name);
}

std::string_view without_revision(std::string_view name) { return name.substr(0, name.rfind('-')); }

}  // namespace

ApiSets ApiSets::parse(std::string_view schema) {
    const Fields fields{schema};
    ApiSets result;
    if (schema.empty() || fields.u32(0) != 6) return result;
    std::size_t records = 0;
    const auto count_record = [&records] { check_limit(++records, 20'000, "API sets and hosts"); };
    for (std::uint64_t i = 0; i < fields.u32(12); ++i) {
        count_record();
        const auto set = fields.u32(16) + i * set_size;
        auto& hosts = result.sets_[std::string(without_revision(name_at(fields, set + 4)))];
        for (std::uint64_t j = 0; j < fields.u32(set + 20); ++j) {
            count_record();
            const auto host = fields.u32(set + 16) + j * host_size;
            hosts[j == 0 ? "" : name_at(fields, host + 4)] = name_at(fields, host + 12);
        }
    }
    return result;
}

bool ApiSets::is_set_name(std::string_view name) {
    return name.starts_with("api-") || name.starts_with("ext-");
}

std::optional<std::string> ApiSets::host(std::string_view name, const std::string& importer) const {
    const auto set = sets_.find(without_revision(name));
    if (set == sets_.end()) return std::nullopt;
    const Hosts& hosts = set->second;
    if (hosts.contains(importer)) return hosts.at(importer);
    return hosts.empty() ? "" : hosts.begin()->second;
}

}  // namespace anycl::binary
