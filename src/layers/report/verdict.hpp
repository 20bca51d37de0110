// The report of the sanitizer, as text and as JSON.
#pragma once

#include <set>

#include "layers/report/finding.hpp"

namespace anycl::layers::report {

/// What the sanitizer found in all processes.
struct Verdict {
    std::vector<Finding> findings;
    std::set<std::string> unchecked;
    std::uint64_t launches = 0;
    std::size_t processes = 0;
    /// A text such as "the program crashed (SIGSEGV)", unless it exited.
    std::string abrupt_end;

    bool ok() const;
    /// Adds a finding, or counts it as a repeat of an equal one.
    void add(Finding finding);
};

std::string to_text(const Verdict& verdict, text::Painter paint, const std::string& command,
                    bool verbose);
Json to_json(const Verdict& verdict);

}  // namespace anycl::layers::report
