// Fixes as commands for one system's shell: a POSIX one, or Windows' cmd. Words of advice follow as
// a comment, so a fix can be pasted whole.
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

    /// One word of a command.
    virtual std::string quote(std::string_view text) const = 0;
    /// A call of anycl that works where the doctor ran: the standalone command may not be on PATH.
    std::string anycl(std::string_view arguments) const {
        const auto& command = system_.standalone_command;
        return (command.empty() ? "anycl" : quote(command)) + ' ' + std::string(arguments);
    }
    /// Appends advice to a command, as a comment.
    virtual std::string with_advice(const std::string& command, std::string_view advice) const = 0;
    virtual std::string as_root(const std::string& command) const = 0;
    /// Where a kernel driver leaves its complaints: "dmesg".
    virtual std::string_view system_log() const = 0;

    virtual std::string set(const Variables& variables) const = 0;
    virtual std::string unset(const std::string& variable) const = 0;
    virtual std::string set_to_fresh_folder(const std::string& variable) const = 0;

    virtual std::string install(Package package) const = 0;
    /// The 32-bit x86 build of a package.
    virtual std::string install_32_bit(Package package) const = 0;
    /// Gives a driver the library that `link` ends in.
    virtual std::string supply(const Candidate& driver, const LinkProblem& link) const = 0;
    /// Empty if the driver came from nowhere that the doctor knows.
    virtual std::string reinstall(const Candidate& driver) const = 0;

    virtual std::string register_driver(const Candidate& driver) const = 0;
    /// Makes the driver's source name its library as every loader expects.
    std::string rewrite(const Candidate& driver) const;
    /// Keeps loaders from the driver, in a way that can be undone.
    std::string disable(const Candidate& driver) const;
    virtual std::string make_readable(const std::string& path) const = 0;

    /// Makes a program take anycl's loader.
    virtual std::string use_anycl(const Program& program) const = 0;
    /// Makes it take another copy of the loader.
    virtual std::string use_loader(const Program& program, const std::string& copy) const = 0;

protected:
    /// `stem + suffix`, with a number between them if a file or manifest has that name already.
    std::string free_name(const std::string& stem, std::string_view suffix) const;

    const Facts& facts_;
    const System& system_;

private:
    /// These two are for a source that is no variable.
    virtual std::string rewrite_entry(const Candidate& driver) const = 0;
    virtual std::string disable_entry(const Candidate& driver) const = 0;
};

std::unique_ptr<FixBuilder> linux_fix_builder(const Facts& facts);
std::unique_ptr<FixBuilder> windows_fix_builder(const Facts& facts);

}  // namespace anycl::doctor
