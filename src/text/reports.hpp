// The look that the reports of the doctor, the trace and the sanitizer share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::text {

enum class Style { plain, bold, dim, good, warning, bad };

/// A function that makes text printable, and may colour it.
using Painter = std::string (*)(Style, std::string_view);

std::string uncoloured(Style style, std::string_view text);

enum class Severity {
    /// Something cannot work, or gives wrong results.
    error,
    /// The problem is worked around, or is only a risk.
    warning,
    note,
};

std::string_view name_of(Severity severity);

/// Returns a finding's lines: the headline with its id, the evidence, and the fix if there is one.
std::string finding_block(Severity severity, std::string_view id, std::string_view summary,
                          const std::vector<std::string>& evidence, std::string_view fix,
                          Painter paint);

}  // namespace anycl::text
