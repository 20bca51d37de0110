// The fixes that Linux and macOS share, which change manifests from a POSIX shell.
#pragma once

#include "doctor/fix_builder.hpp"

namespace anycl::doctor {

class PosixFixBuilder : public FixBuilder {
public:
    using FixBuilder::FixBuilder;

    std::string quote(std::string_view text) const final;
    std::string disable_manifests(const Strings& paths) const final;

protected:
    /// Writes a manifest for the driver into the first folder of OPENCL_VENDOR_PATH, or else into
    /// `usual_folder`.
    std::string add_manifest(const Candidate& driver, std::string_view usual_folder) const;

private:
    /// Returns whether it takes root to change the file.
    virtual bool is_systems(const std::string& path) const = 0;
    /// Adapts a command that changes such a file.
    virtual std::string change_system(const std::string& command) const { return command; }

    std::string rewrite_entry(const Candidate& driver) const final;
    std::string rename_manifest(const std::string& path) const;
    std::string write_manifest(const std::string& path, const std::string& library) const;
    std::string change_files(const std::string& path, const Strings& steps) const;
    std::string on_file(const std::string& path, const std::string& command) const;
};

}  // namespace anycl::doctor
