#include "layers/messages.hpp"

#include <algorithm>

#include "discovery/names.hpp"

namespace anycl::layers {
namespace {

template <typename Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

/// Longer text is cut, so that any message fits the channel.
constexpr std::size_t longest_text = 16 << 10;

struct Encoder {
    std::string& bytes;

    void put(Scalar auto value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void put(const std::string& text) {
        const auto length = std::min(text.size(), longest_text);
        put(static_cast<std::uint32_t>(length));
        bytes.append(text, 0, length);
    }
    template <typename Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        put(value.value_or(Value{}));
    }
    template <typename Element>
    void put(const std::vector<Element>& list) {
        put(static_cast<std::uint32_t>(list.size()));
        for (const auto& element : list) put(element);
    }
    template <typename Record>
        requires requires(Record record) { record.fields(); }
    void put(const Record& record) {
        std::apply([this](const auto&... fields) { (this->put(fields), ...); }, record.fields());
    }
};

/// A program with a wild pointer can write into the channel, so nothing here trusts the bytes.
struct Decoder {
    std::string_view bytes;
    bool is_sound = true;

    std::string_view take(std::size_t size) {
        is_sound = is_sound && size <= bytes.size();
        const auto front = bytes.substr(0, is_sound ? size : 0);
        bytes.remove_prefix(front.size());
        return front;
    }
    template <Scalar Value>
    Value take() {
        Value value{};
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    template <Scalar Value>
    void get(Value& value) {
        value = take<Value>();
    }
    void get(bool& value) { value = take<std::uint8_t>() != 0; }
    void get(std::string& text) { text = take(take<std::uint32_t>()); }
    template <typename Value>
    void get(std::optional<Value>& value) {
        const bool is_present = take<std::uint8_t>() != 0;
        if (const auto stored = take<Value>(); is_present) value = stored;
    }
    template <typename Element>
    void get(std::vector<Element>& list) {
        for (auto count = take<std::uint32_t>(); count > 0 && is_sound; --count)
            get(list.emplace_back());
    }
    template <typename Record>
        requires requires(Record record) { record.fields(); }
    void get(Record& record) {
        std::apply([this](auto&... fields) { (this->get(fields), ...); }, record.fields());
    }

    template <std::size_t Index = 0>
    void get_alternative(std::size_t index, Message& message) {
        if constexpr (Index == std::variant_size_v<Message>) {
            is_sound = false;
        } else if (index == Index) {
            get(message.emplace<Index>());
        } else {
            get_alternative<Index + 1>(index, message);
        }
    }
};

}  // namespace

std::string_view name_of(FindingId id) {
    constexpr const char* names[] = {
#define ANYCL_FINDING(enumerator, name) name,
#include "layers/findings.def"
    };
    return discovery::name_in(names, id);
}

void encode(const Message& message, std::string& bytes) {
    Encoder encoder{bytes};
    encoder.put(static_cast<std::uint8_t>(message.index()));
    std::visit([&](const auto& record) { encoder.put(record); }, message);
}

std::optional<Message> decode(std::string_view& bytes) {
    Decoder decoder{bytes};
    Message message;
    decoder.get_alternative(decoder.take<std::uint8_t>(), message);
    if (!decoder.is_sound) return std::nullopt;
    bytes = decoder.bytes;
    return message;
}

}  // namespace anycl::layers
