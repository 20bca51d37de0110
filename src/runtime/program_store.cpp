#include "runtime/program_store.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "discovery/records.hpp"
#include "os/accounts.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr std::string_view format = "anycl program 2";
/// The folder may be the caller's, so eviction must tell anycl's files from others.
constexpr std::string_view suffix = ".anycl-program";
/// This starts an entry that only counts builds.
constexpr std::string_view count_tag = "builds";

std::string header_for(const std::string& key, std::string_view body) {
    return text::concat(format, ' ', key, ' ', text::checksum(body), '\n');
}

}  // namespace

std::string ProgramStore::path_of(const std::string& key) const {
    return os::join(folder_, text::concat(key, '-', os::user_id(), suffix));
}

bool ProgramStore::has(const std::string& key) const {
    // Another user must not decide which code this one runs.
    const auto file = os::status(path_of(key));
    return file && file->owner == os::user_id();
}

std::optional<StoredProgram> ProgramStore::find(const std::string& key) const {
    if (!has(key)) return {};
    const auto contents = os::read_file(path_of(key), limits_.entry_bytes).value;
    const auto body = std::string_view(contents).substr(contents.find('\n') + 1);
    if (!contents.starts_with(header_for(key, body))) return {};
    const auto records = discovery::decode(body);
    if (records.size() != 1) return {};
    const auto& fields = records[0];
    if (fields.size() == 2 && fields[0] == count_tag)
        return StoredProgram{.builds = text::parse<int>(fields[1]).value_or(0)};
    if (fields.size() % 2 != 1) return {};
    StoredProgram program{fields[0]};
    for (std::size_t i = 1; i < fields.size(); i += 2) {
        const auto bytes = std::as_bytes(std::span(fields[i]));
        program.binaries.emplace_back(bytes.begin(), bytes.end());
        program.logs.push_back(fields[i + 1]);
    }
    return program;
}

bool ProgramStore::prepare() const {
    return os::make_own_folders(folder_) && os::why_unwritable(folder_).empty();
}

void ProgramStore::store(const std::string& key, const StoredProgram& program) const {
    discovery::Record fields{program.kernels};
    if (program.builds > 0) fields = {std::string(count_tag), std::to_string(program.builds)};
    for (std::size_t i = 0; i < program.binaries.size(); ++i) {
        const auto& binary = program.binaries[i];
        fields.emplace_back(reinterpret_cast<const char*>(binary.data()), binary.size());
        fields.push_back(program.logs[i]);
    }
    const auto body = discovery::encode(fields);
    const auto contents = header_for(key, body) + body;
    const auto path = path_of(key);
    // Writing would follow a link, which in a shared folder may be anyone's.
    if (contents.size() > limits_.entry_bytes || os::link_target(path)) return;
    if (os::write_file(path, contents).empty()) evict();
}

void ProgramStore::evict() const {
    std::vector<std::tuple<std::int64_t, std::uint64_t, std::string>> files;
    for (const auto& name : os::list_folder(folder_).value) {
        if (!name.ends_with(suffix)) continue;
        const auto path = os::join(folder_, name);
        if (const auto file = os::status(path))
            files.emplace_back(file->modified_ns, file->size, path);
    }
    std::ranges::sort(files, std::greater{});
    std::size_t count = 0;
    std::uint64_t total = 0;
    for (const auto& [modified, size, path] : files) {
        total += size;
        if (++count > limits_.files || total > limits_.bytes) os::remove_file(path);
    }
}

}  // namespace anycl::runtime
