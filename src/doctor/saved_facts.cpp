#include "doctor/saved_facts.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "discovery/names.hpp"
#include "doctor/fields.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Json = nlohmann::json;

constexpr const char* format_key = "anycl_facts";
constexpr int deepest = 32;
constexpr std::size_t longest_list = 4096;
constexpr std::size_t most_values = 100'000;
/// A key is repeated in the key path of every value below it, so a long key is truncated there.
constexpr std::size_t longest_shown_key = 256;

class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename Value>
Json to_json(Value& value) {
    Json json;
    if constexpr (std::is_enum_v<Value>) {
        json = std::string(name_of(value));
    } else if constexpr (std::is_integral_v<Value> || std::is_same_v<Value, std::string>) {
        json = value;
    } else if constexpr (is_a<Value, std::optional>) {
        if (value) json = to_json(*value);
    } else if constexpr (is_a<Value, std::vector>) {
        json = Json::array();
        for (auto& item : value) json.push_back(to_json(item));
    } else if constexpr (is_a<Value, std::map>) {
        json = Json::object();
        for (auto& [key, item] : value) json[key] = to_json(item);
    } else {
        fields(value, [&json](const char* name, auto& field) { json[name] = to_json(field); });
    }
    return json;
}

/// A missing key leaves the default and an unknown one is ignored, so the format can grow.
template <typename Value>
void from_json(const Json& json, Value& value, const std::string& key_path) {
    const auto expect = [&key_path](bool holds, std::string_view what) {
        if (!holds) throw Malformed(text::concat(key_path, " must be ", what));
    };
    if constexpr (std::is_enum_v<Value>) {
        const auto known =
            discovery::from_name<Value>(json.is_string() ? json.get<std::string>() : "");
        expect(known.has_value(), "a name that this version of anycl knows");
        value = *known;
    } else if constexpr (std::is_same_v<Value, bool>) {
        expect(json.is_boolean(), "true or false");
        value = json.get<bool>();
    } else if constexpr (std::is_integral_v<Value>) {
        expect(json.is_number_integer() && std::in_range<Value>(json.get<std::int64_t>()),
               "a 32-bit integer");
        value = json.get<Value>();
    } else if constexpr (std::is_same_v<Value, std::string>) {
        expect(json.is_string(), "a string");
        value = json.get<std::string>();
    } else if constexpr (is_a<Value, std::optional>) {
        if (!json.is_null()) from_json(json, value.emplace(), key_path);
    } else if constexpr (is_a<Value, std::vector>) {
        expect(json.is_array() && json.size() <= longest_list,
               text::concat("a list of at most ", longest_list));
        for (const auto& item : json) {
            const auto item_path = text::concat(key_path, '[', value.size(), ']');
            from_json(item, value.emplace_back(), item_path);
        }
    } else {
        expect(json.is_object(), "an object");
        if constexpr (is_a<Value, std::map>) {
            for (const auto& item : json.items()) {
                from_json(item.value(), value[item.key()],
                          key_path + '.' + item.key().substr(0, longest_shown_key));
            }
        } else {
            fields(value, [&](const char* name, auto& field) {
                if (json.contains(name)) from_json(json[name], field, key_path + '.' + name);
            });
        }
    }
}

/// Returns the offset of the quotation mark that closes the string which opens at `start`.
std::size_t end_of_string(std::string_view json, std::size_t start) {
    auto at = start + 1;
    while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
    return at;
}

/// Rejects input that would cost the parser, or the checks after it, much time or memory. The
/// parser's own callback could count too, but it makes a list of objects take quadratic time.
void check_size_limits(std::string_view json) {
    int depth = 0;
    std::size_t values = 0;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char mark = json[at];
        if (mark == '"') at = end_of_string(json, at);
        if (mark == ']' || mark == '}') --depth;
        if ((mark == '[' || mark == '{') && ++depth > deepest)
            throw Malformed(text::concat("it nests deeper than ", deepest, " levels"));
        if ((mark == ',' || mark == '[' || mark == '{') && ++values > most_values)
            throw Malformed(text::concat("it holds more than ", most_values, " values"));
    }
}

Json parse(std::string_view bytes) {
    const auto json = text::decode(bytes).text;
    check_size_limits(json);
    // This avoids parsing a large file of another kind.
    if (!text::contains(json, format_key))
        throw Malformed(text::concat("it is not JSON with the key ", format_key));
    try {
        return Json::parse(json);
    } catch (const Json::parse_error& error) {
        throw Malformed(text::concat("it is not JSON, or is cut short, at byte ", error.byte));
    } catch (const Json::out_of_range&) {
        throw Malformed("it holds a number that is too large");
    }
}

/// Release 0.1 would take a Mac for Linux and a direct driver for an ICD, and does not know a fault
/// of the kind is-loader. It refuses format 2, so only such facts are given that number.
int format_of(const Facts& facts) {
    const auto is_new = [](const Driver& driver) {
        const auto& fault = driver.alone.fault;
        return driver.is_direct() || (fault && fault->kind == discovery::Fault::Kind::is_loader);
    };
    return os::is_macos(facts.system.kind) || std::ranges::any_of(facts.drivers, is_new) ? 2 : 1;
}

}  // namespace

std::string serialize(const Facts& facts) {
    auto copy = facts;
    auto json = to_json(copy);
    json[format_key] = format_of(facts);
    return json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

os::Outcome<Facts> deserialize(std::string_view bytes) {
    try {
        const auto json = parse(bytes);
        if (!json.is_object() || !json.contains(format_key) ||
            !json[format_key].is_number_unsigned()) {
            throw Malformed(text::concat("it has no number under the key ", format_key));
        }
        const auto format = json[format_key].get<std::uint64_t>();
        if (format == 0 || format > newest_facts_format) {
            return {.error =
                        text::concat("has format ", format, ", and this anycl reads formats 1 to ",
                                     newest_facts_format, "; install a newer anycl")};
        }
        for (const char* part : {"system", "hardware", "drivers"}) {
            if (!json.contains(part)) throw Malformed(text::concat("it has no key ", part));
        }
        if (format > 1 && !json["system"].contains("kind"))
            throw Malformed("it has no key system.kind");
        Facts facts;
        from_json(json, facts, "facts");
        return {std::move(facts)};
    } catch (const Malformed& error) {
        return {.error = text::concat("was not written by `anycl doctor --save`: ", error.what())};
    }
}

}  // namespace anycl::doctor
