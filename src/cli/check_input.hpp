// A kernel and its headers, in a form that every compiler can read.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "cli/check_options.hpp"
#include "compiler_log/report.hpp"
#include "os/scratch_folder.hpp"
#include "runtime/includes.hpp"

namespace anycl::cli {

/// Compilers do not know the kernel's folder, and fail on some encodings and unusual paths. So they
/// get UTF-8 copies with the same line numbers, in which each #include gives the full path of
/// another copy. Without a scratch folder, only the kernel is converted, and the headers are read
/// in place.
class CheckInput {
public:
    /// The path "-" means standard input, whose headers are sought in the working directory. Throws
    /// UsageError.
    CheckInput(const std::string& path, const CompilerOptions& options);

    /// Returns the kernel's name for reports.
    const std::string& name() const { return files_.front().path; }

    /// Returns the arguments that make the probe helper build the kernel.
    const std::vector<std::string>& helper_arguments() const { return helper_arguments_; }

    /// Returns the user's file that a file name in a build log refers to.
    compiler_log::SourceFile find(const std::string& name) const;

private:
    struct File {
        std::string path;
        std::string text;
        /// The path from which the compiler reads the file.
        std::string given_path;
        /// The file's #include directives, each with the index in `files_` of its header.
        std::vector<std::pair<runtime::Include, std::size_t>> includes;
    };

    struct Link {
        std::string path;
        std::string folder;
    };

    /// Returns whether all the includes could be followed.
    bool gather_headers(const std::vector<std::string>& folders);
    void copy_headers();
    std::string redirected(const File& file) const;
    std::string folder_option(const std::string& folder);
    void pass_source(const std::string& source);

    os::ScratchFolder scratch_;
    /// The kernel, followed by its headers.
    std::deque<File> files_;
    std::vector<Link> links_;
    std::size_t prelude_lines_;
    std::vector<std::string> helper_arguments_;
};

}  // namespace anycl::cli
