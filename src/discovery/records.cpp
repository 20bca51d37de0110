#include "discovery/records.hpp"

#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

constexpr std::string_view mark = "@anycl\t";

Record decode_line(std::string_view line) {
    Record record(1);
    bool escaped = false;
    for (const char byte : line) {
        if (escaped) {
            constexpr std::string_view letters = "nt";
            const auto at = letters.find(byte);
            record.back() += at == std::string_view::npos ? byte : "\n\t"[at];
        } else if (byte == '\t') {
            record.emplace_back();
        } else if (byte != '\\') {
            record.back() += byte;
        }
        escaped = !escaped && byte == '\\';
    }
    return record;
}

}  // namespace

std::string encode(const Record& record) {
    Record fields;
    for (const auto& field : record) {
        const auto doubled = text::replace_all(field, "\\", "\\\\");
        fields.push_back(text::replace_all(text::replace_all(doubled, "\t", "\\t"), "\n", "\\n"));
    }
    return text::concat(mark, text::join(fields, "\t"), '\n');
}

std::vector<Record> decode(std::string_view text) {
    std::vector<Record> records;
    for (auto start = text.find(mark); start != std::string_view::npos; start = text.find(mark)) {
        text.remove_prefix(start + mark.size());
        const auto end = text.find('\n');
        if (end == std::string_view::npos) break;
        records.push_back(decode_line(text.substr(0, end)));
        text.remove_prefix(end);
    }
    return records;
}

}  // namespace anycl::discovery
