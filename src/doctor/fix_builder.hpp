// Builds fixes as commands for one system's shell: a POSIX shell, or Windows' cmd. Advice follows
// as a comment, so a fix can be pasted whole. Fixes are only returned as text, and never run.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "doctor/facts.hpp"
#include "doctor/package.hpp"

namespace anycl::doctor {

class FixBuilder {
public:
    using Candidate = discovery::Candidate;

    explicit FixBuilder(const Facts& facts) : facts_(facts), system_(facts.system) {}
    virtual ~FixBuilder() = default;
    FixBuilder(const FixBuilder&) = delete;
    FixBuilder& operator=(const FixBuilder&) = delete;

    /// Quotes text as one word of a command.
    virtual std::string quote(std::string_view text) const = 0;
    /// Returns an anycl command line that works where the doctor ran, as the standalone command may
    /// not be on PATH.
    std::string anycl(std::string_view arguments) const {
        const auto& command = system_.standalone_command;
        return (command.empty() ? "anycl" : quote(command)) + ' ' + std::string(arguments);
    }
    /// Appends advice to a command, as a comment.
    virtual std::string with_advice(const std::string& command, std::string_view advice) const = 0;
    virtual std::string as_root(const std::string& command) const = 0;
    /// Returns the name of the log that holds a kernel driver's errors, such as "dmesg".
    virtual std::string_view system_log() const = 0;

    virtual std::string set(const Variables& variables) const = 0;
    virtual std::string unset(const std::string& variable) const = 0;
    virtual std::string set_to_fresh_folder(const std::string& variable) const = 0;

    virtual std::string install(Package package) const = 0;
    /// Installs the 32-bit x86 build of a package.
    virtual std::string install_32_bit(Package package) const = 0;
    /// Gives a driver the library at the end of `link.chain`.
    virtual std::string supply(const Candidate& driver, const LinkProblem& link) const = 0;
    /// Returns "" if the doctor does not know where the driver came from.
    virtual std::string reinstall(const Candidate& driver) const = 0;

    virtual std::string register_driver(const Candidate& driver) const = 0;
    /// Rewrites the driver's manifest, registry value or variable in the form that every loader
    /// expects.
    std::string rewrite(const Candidate& driver) const;
    /// Stops loaders from loading the driver, in a way that can be undone.
    std::string disable(const Candidate& driver) const;
    /// Renames manifests so that loaders skip them. There must be at least one, all in one folder.
    virtual std::string disable_manifests(const Strings& paths) const = 0;
    virtual std::string make_readable(const std::string& path) const = 0;

    /// Makes a program use anycl's loader.
    virtual std::string use_anycl(const Program& program) const = 0;
    /// Makes a program use another copy of the loader.
    virtual std::string use_loader(const Program& program, const std::string& copy) const = 0;

protected:
    /// Returns `stem + suffix`, with a number between them if a file or manifest has that name
    /// already.
    std::string free_name(const std::string& stem, std::string_view suffix) const;

    const Facts& facts_;
    const System& system_;

private:
    /// These two handle a driver whose source is not an environment variable.
    virtual std::string rewrite_entry(const Candidate& driver) const = 0;
    virtual std::string disable_entry(const Candidate& driver) const = 0;
};

std::unique_ptr<FixBuilder> linux_fix_builder(const Facts& facts);
std::unique_ptr<FixBuilder> macos_fix_builder(const Facts& facts);
std::unique_ptr<FixBuilder> windows_fix_builder(const Facts& facts);

}  // namespace anycl::doctor
