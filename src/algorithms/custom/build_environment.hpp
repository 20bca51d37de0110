// What a user's preamble and options can do to the meaning of the user's code.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <anycl/array/custom.hpp>

#include "array/codegen/spec_cache.hpp"
#include "array/codegen/tokens.hpp"

namespace anycl::engine {

class BuildEnvironment {
public:
    /// `snippets` are all of the kernel's code outside the preamble.
    BuildEnvironment(KernelOptions options, std::initializer_list<std::string_view> snippets);

    /// Whether each name means what it seems to. That takes options which only tune the compiler,
    /// and a preamble of constants, and of types and functions without pointers or directives.
    bool is_plain() const { return is_plain_; }
    /// Of a plain preamble.
    bool has_type(std::string_view name) const { return types_.contains(name); }
    bool has_function(std::string_view name) const { return functions_.contains(name); }
    bool has_constant(std::string_view name) const { return constants_.contains(name); }

    /// Whether a `#define` or a `-D` in sight makes a macro of it.
    bool defines(std::string_view name) const { return macros_.contains(name); }
    bool mentions(std::string_view name) const { return names_.contains(name); }
    /// False only if no macro, header or other code can bring this name before the compiler.
    bool may_mention(std::string_view name) const { return is_opaque_ || mentions(name); }
    /// Whether the code may ask which work-item runs it, or work with others in a group.
    bool may_observe_launch() const;

    /// A kernel spec with the preamble and the options, but no parameters or code.
    KernelSpec start_spec() const;
    /// Seals it. If its code reads the user's headers, it shares no program with another kernel.
    void finalize(KernelSpec& spec) const;

private:
    using Names = std::set<std::string, std::less<>>;

    std::string read_options();
    void read_names(std::string_view code);
    bool read_declarations(const Tokens& tokens);

    KernelOptions options_;
    bool is_plain_ = true;
    /// Whether there are names that cannot be seen, as in a header.
    bool is_opaque_ = false;
    bool reads_headers_ = false;
    std::string headers_digest_;
    Names names_;
    Names macros_;
    Names types_;
    Names functions_;
    Names constants_;
};

/// Changes with any header that the code includes. Nothing if they cannot all be found.
std::optional<std::string> digest_of_headers(const std::string& code, const std::string& options);

/// The code on lines of its own, which a compiler's messages count from 1 in the file `<label>`.
/// `ending`, such as a semicolon, follows it there.
std::string with_line_directive(std::string_view label, std::string_view code,
                                std::string_view ending = "");

}  // namespace anycl::engine
