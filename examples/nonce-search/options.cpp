#include "options.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <stdexcept>

namespace nonce_search {

const std::string_view help =
    R"(usage: nonce-search --header HEX80 [--from N] [--count N] [-d DEVICE] [-w WORKSIZE] [--vectors]

Prints the lowest nonce with which a block header's double SHA-256 meets its target.

  --header HEX80            the header's 80 bytes in hexadecimal; its own nonce is ignored
  --from N                  the first nonce, in decimal or after 0x (default: 0)
  --count N                 how many to try (default: all up to 4294967295)
  -d, --device DEVICE       a type, a number or part of a name, as in ANYCL_DEVICES
  -w, --worksize WORKSIZE   work-items in a work-group (default: up to 256)
  --vectors                 two nonces for each work-item, as a uint2

Exit status: 0 found, 1 not found, 2 bad input, 3 OpenCL failed, 130 interrupted.
)";

namespace {

std::uint64_t parse_number(const std::string& option, const std::string& given, std::uint64_t least,
                           std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
    constexpr const char* spaces = " \t\r\n";
    std::string_view digits = given;
    digits.remove_prefix(std::min(digits.find_first_not_of(spaces), digits.size()));
    digits = digits.substr(0, digits.find_last_not_of(spaces) + 1);
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (is_hex) digits.remove_prefix(2);

    std::uint64_t number = 0;
    const char* const end = std::to_address(digits.end());
    const auto [stop, error] =
        std::from_chars(std::to_address(digits.begin()), end, number, is_hex ? 16 : 10);
    if (error == std::errc{} && stop == end && number >= least && number <= most) return number;
    throw std::invalid_argument(option + " takes a whole number from " + std::to_string(least) +
                                (most < all_nonces ? " to " + std::to_string(most) : " up") +
                                ", but got '" + given + "'");
}

/// `--from=5` and `-w64` hold their values.
std::pair<std::string, std::optional<std::string>> split_option(const std::string& word) {
    const auto equals = word.find('=');
    if (word.starts_with("--") && equals != std::string::npos)
        return {word.substr(0, equals), word.substr(equals + 1)};
    if (word.size() > 2 && (word.starts_with("-d") || word.starts_with("-w")))
        return {word.substr(0, 2), word.substr(2)};
    return {word, std::nullopt};
}

}  // namespace

Options::Options(std::span<char* const> arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string word = arguments[i];
        const auto option = split_option(word);
        const std::string& name = option.first;
        const auto value = [&]() -> std::string {
            if (option.second) return *option.second;
            if (++i == arguments.size()) throw std::invalid_argument(name + " needs a value");
            return arguments[i];
        };
        if (name == "--header") {
            header = value();
        } else if (name == "--from") {
            from = parse_number(name, value(), 0, all_nonces - 1);
        } else if (name == "--count") {
            count = parse_number(name, value(), 1);
        } else if (name == "-d" || name == "--device") {
            device = value();
        } else if (name == "-w" || name == "--worksize") {
            work_size = parse_number(name, value(), 1, all_nonces - 1);
        } else if (word == "--vectors") {
            vectors = true;
        } else if (word == "-h" || word == "--help") {
            wants_help = true;
        } else {
            throw std::invalid_argument("unexpected argument '" + word + "'; see --help");
        }
    }
    if (!header && !wants_help) throw std::invalid_argument("--header is required; see --help");
    count = std::min(count, all_nonces - from);
}

}  // namespace nonce_search
