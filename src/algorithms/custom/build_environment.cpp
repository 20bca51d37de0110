#include "algorithms/custom/build_environment.hpp"

#include <algorithm>

#include "os/self.hpp"
#include "runtime/build_key.hpp"
#include "runtime/includes.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view tuning_options =
    "-w -Werror -g -cl-std=CL1.1 -cl-std=CL1.2 -cl-kernel-arg-info -cl-opt-disable -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math "
    "-cl-denorms-are-zero -cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt";
constexpr std::string_view plain_symbols =
    "( ) [ ] { } . , ; : ? ! ~ + - * / % & | ^ < > << >> <= >= == != && || ++ -- -> "
    "= += -= *= /= %= &= |= ^= <<= >>=";

/// Whether OpenCL, an extension or PyOpenCL's loop has this name for something that depends on the
/// launch.
bool depends_on_launch(std::string_view name) {
    constexpr std::string_view prefixes[] = {
        "get_global_", "get_local_",    "get_group_",  "get_num_",   "get_work_",   "get_sub_",
        "get_max_",    "get_enqueued_", "work_group_", "sub_group_", "async_work_", "intel_",
        "amd_",        "arm_",          "__builtin",   "__asm",      "__nv"};
    return text::has_word("lid gsize barrier local __local asm", name) ||
           std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// The Python package's own headers never change, and do not depend on the launch.
bool is_packaged_header(const runtime::Include& include) {
    return text::has_word(
        "pyopencl-complex.h pyopencl-airy.cl pyopencl-bessel-j.cl pyopencl-bessel-y.cl "
        "pyopencl-bessel-j-complex.cl pyopencl-hankel-complex.cl pyopencl-random123/philox.cl "
        "pyopencl-random123/threefry.cl",
        include.name);
}

std::vector<std::string> option_words(std::string_view options) {
    std::vector<std::string> words(1);
    bool is_quoted = false;
    for (const char letter : options) {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (is_quoted || static_cast<unsigned char>(letter) > ' ') {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// Removes each backslash that continues a line. `code` must have LF line ends.
std::string with_lines_joined(std::string_view code) {
    std::string joined;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t next = code[at] == '\\' ? code.find_first_not_of(" \t\f\v", at + 1) : at;
        if (next != at && next < code.size() && code[next] == '\n') {
            at = next;
        } else {
            joined += code[at];
        }
    }
    return joined;
}

Tokens without_extension_pragmas(Tokens tokens) {
    constexpr std::string_view start[] = {"#", "pragma", "OPENCL", "EXTENSION"};
    // The name of the extension, a colon and the behaviour follow.
    constexpr std::ptrdiff_t length = 7;
    while (true) {
        const auto pragma = std::ranges::search(tokens, start).begin();
        if (tokens.end() - pragma < length || pragma[length - 2] != ":") return tokens;
        tokens.erase(pragma, pragma + length);
    }
}

bool is_plain_token(std::string_view token) {
    if (!is_identifier(token))
        return is_numeric_literal(token) || text::has_word(plain_symbols, token);
    // A leading underscore marks the compiler's own names, such as attributes and pragmas.
    return (!token.starts_with('_') || token == "__constant") && token != "printf" &&
           !depends_on_launch(token);
}

}  // namespace

BuildEnvironment::BuildEnvironment(KernelOptions options,
                                   std::initializer_list<std::string_view> snippets)
    : options_(std::move(options)) {
    std::string all = read_options() + options_.preamble;
    for (const std::string_view snippet : snippets) all += text::concat("\n\n", snippet);
    all = runtime::as_source(all);

    const runtime::Includes includes = runtime::find_includes(all);
    reads_headers_ |=
        !includes.complete || !std::ranges::all_of(includes.named, is_packaged_header);
    if (reads_headers_) headers_digest_ = digest_of_headers(all, options_.options).value_or("");
    is_opaque_ = reads_headers_;
    read_names(with_lines_joined(all));

    // A backslash or a trigraph can move the end of a comment.
    const bool may_hide_code = text::contains(all, "\\") || text::contains(all, "?\?");
    is_plain_ = is_plain_ && !may_hide_code && macros_.empty() && includes.named.empty() &&
                !reads_headers_ &&
                read_declarations(without_extension_pragmas(tokens_of(options_.preamble)));
}

/// Returns the macros that the options define, as directives.
std::string BuildEnvironment::read_options() {
    std::string directives;
    const std::vector<std::string> words = option_words(options_.options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view flag = std::string_view(words[i]).substr(0, 2);
        if (flag == "-I" || flag == "-D") {
            std::string value = words[i].substr(2);
            if (value.empty() && i + 1 < words.size()) value = words[++i];
            if (flag == "-D") directives += text::concat("#define ", value, '\n');
        } else if (!text::has_word(tuning_options, words[i])) {
            is_plain_ = false;
            // An option such as -include reads a file.
            reads_headers_ |= !words[i].starts_with("-cl-");
        }
    }
    return directives;
}

void BuildEnvironment::read_names(std::string_view code) {
    std::string_view previous;
    for (const std::string_view token : tokens_of(code)) {
        if (is_identifier(token)) names_.emplace(token);
        if (previous == "define") macros_.emplace(token);
        is_opaque_ |= token == "##" || token == "%:%:";
        previous = token;
    }
}

/// Returns whether the preamble is plain. Outside function bodies a plain preamble has no pointer
/// and no array, so a struct member is a value and a function cannot reach the kernel's arrays.
bool BuildEnvironment::read_declarations(const Tokens& tokens) {
    int depth = 0;
    bool is_in_function = false;
    bool is_in_typedef = false;
    std::string_view previous;
    for (const std::string_view token : tokens) {
        if (!is_plain_token(token)) return false;
        if (!is_in_function && (token == "*" || token == "[")) return false;
        if (depth == 0) {
            if (token == "," || (token == "(" && is_in_typedef)) return false;
            if (token == "(" && is_identifier(previous)) functions_.emplace(previous);
            if (token == "=") constants_.emplace(previous);
            if (token == ";" && is_in_typedef) types_.emplace(previous);
            is_in_typedef = token == "typedef" || (is_in_typedef && token != ";");
            is_in_function = token == "{" && previous == ")";
        }
        if (token == "(" || token == "{") ++depth;
        if ((token == ")" || token == "}") && --depth < 0) return false;
        is_in_function = is_in_function && depth > 0;
        previous = token;
    }
    return depth == 0;
}

bool BuildEnvironment::may_observe_launch() const {
    return is_opaque_ || std::ranges::any_of(names_, depends_on_launch);
}

KernelSpec BuildEnvironment::start_spec() const {
    KernelSpec spec{.name = options_.name,
                    .preamble = "#define PYOPENCL_ELWISE_CONTINUE continue\n",
                    .options = options_.options,
                    .forbids_contraction = false,
                    .has_user_code = true};
    // A driver's own cache may identify a program by its source alone, and miss a changed header.
    if (reads_headers_) spec.preamble += text::concat("// Headers: ", headers_digest_, '\n');
    spec.preamble += with_line_directive("preamble", options_.preamble);
    return spec;
}

void BuildEnvironment::finalize(KernelSpec& spec) const {
    spec.finalize();
    if (reads_headers_) spec.id = new_spec_id();
}

std::optional<std::string> digest_of_headers(const std::string& code, const std::string& options) {
    return runtime::build_key(code, options, {}, os::current_environment());
}

std::string with_line_directive(std::string_view label, std::string_view code,
                                std::string_view ending) {
    // A comment or a directive would swallow the rest of its line.
    const bool needs_new_line = code.find_first_of("#\\") != std::string_view::npos ||
                                text::contains(code, "//") || text::contains(code, "%:");
    return text::concat("\n#line 1 \"<", label, ">\"\n", code, needs_new_line ? "\n" : "", ending,
                        "\n#line 1 \"<anycl>\"\n");
}

}  // namespace anycl::engine
