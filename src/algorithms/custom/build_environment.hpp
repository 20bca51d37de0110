// Finds out how a user's preamble and build options can change the meaning of the user's code.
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

    /// Whether no name can have a hidden meaning. That requires options which only tune the
    /// compiler, and a preamble of constants, types and functions without pointers or directives.
    bool is_plain() const { return is_plain_; }
    /// These say what a plain preamble declares.
    bool has_type(std::string_view name) const { return types_.contains(name); }
    bool has_function(std::string_view name) const { return functions_.contains(name); }
    bool has_constant(std::string_view name) const { return constants_.contains(name); }

    /// Whether a visible `#define` or `-D` makes this name a macro.
    bool defines(std::string_view name) const { return macros_.contains(name); }
    bool mentions(std::string_view name) const { return names_.contains(name); }
    /// Returns false only if no macro, header or other code can make the compiler see this name.
    bool may_mention(std::string_view name) const { return is_opaque_ || mentions(name); }
    /// Whether the code may ask which work-item runs it, or cooperate within a work-group.
    bool may_observe_launch() const;

    /// Returns a kernel spec with the preamble and the options, but no parameters or code.
    KernelSpec start_spec() const;
    /// Finalizes the kernel spec. If its code includes the user's headers, it shares no program
    /// with another kernel.
    void finalize(KernelSpec& spec) const;

private:
    using Names = std::set<std::string, std::less<>>;

    std::string read_options();
    void read_names(std::string_view code);
    bool read_declarations(const Tokens& tokens);

    KernelOptions options_;
    bool is_plain_ = true;
    /// Whether some names are hidden from this class, as those in a header are.
    bool is_opaque_ = false;
    bool reads_headers_ = false;
    std::string headers_digest_;
    Names names_;
    Names macros_;
    Names types_;
    Names functions_;
    Names constants_;
};

/// Returns a digest that changes with any header that the code includes, or nothing if they cannot
/// all be found.
std::optional<std::string> digest_of_headers(const std::string& code, const std::string& options);

/// Puts the code after a `#line` directive, so that a compiler's messages count its lines from 1 in
/// the file `<label>`. `ending`, such as a semicolon, follows the code in that file.
std::string with_line_directive(std::string_view label, std::string_view code,
                                std::string_view ending = "");

}  // namespace anycl::engine
