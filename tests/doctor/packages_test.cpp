// Tests the install commands, as strings and against the distribution's real package indexes.
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "doctor/gather/parts.hpp"
#include "doctor/linux_packages.hpp"
#include "doctor/packaging/apt_libraries.hpp"
#include "os/self.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Origin;
using packaging::AptRelease;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Matches a command that is followed by a comment which holds `advice`.
auto advises(const std::string& command, const std::string& advice) {
    return AllOf(StartsWith(command.empty() ? "# " : command + "  # "), HasSubstr(advice));
}

auto links_to_intel(const std::string& advice) {
    return advises("xdg-open https://github.com/intel/compute-runtime/releases", advice);
}

Candidate driver_at(const std::string& library, Origin origin = Origin::system) {
    return {.origin = origin, .name = library, .library = library};
}

class Packages : public testing::Test {
protected:
    Packages() { facts.system.is_root = true; }

    LinuxPackages on(const std::string& ids, const std::string& codename = "") {
        facts.system.distributions = text::split(ids, " ");
        facts.system.codename = codename;
        return LinuxPackages(facts);
    }
    LinuxPackages debian(const std::string& codename) { return on("debian", codename); }
    LinuxPackages ubuntu(const std::string& codename) { return on("ubuntu debian", codename); }

    Facts facts;
};

TEST_F(Packages, TheReleaseIsFoundFromWhateverTheSystemTells) {
    const std::pair<System, std::string_view> cases[] = {
        {{.distributions = {"linuxmint", "ubuntu"}, .release = "21.3", .codename = "jammy"},
         "jammy"},
        {{.distributions = {"debian"}, .description = "Debian GNU/Linux 12 (bookworm)"},
         "bookworm"},
        {{.distributions = {"ubuntu"}, .description = "Ubuntu 24.04.1 LTS"}, "noble"},
        {{.distributions = {"ubuntu"}, .release = "23.10", .codename = "mantic"}, "noble"},
        {{.distributions = {"ubuntu"}, .release = "40.04", .codename = "future"}, "resolute"},
        {{.distributions = {"deepin", "debian"}, .release = "9", .codename = "own"}, "forky"}};
    for (const auto& [system, codename] : cases)
        EXPECT_EQ(packaging::apt_release_of(system)->codename, codename);
    EXPECT_EQ(packaging::apt_release_of({.distributions = {"fedora"}}), nullptr);
}

TEST_F(Packages, IntelsRuntimeComesFromWhereItIsNewEnough) {
    EXPECT_EQ(debian("bookworm").install(Package::intel), "apt install intel-opencl-icd");
    EXPECT_THAT(debian("trixie").install(Package::intel), links_to_intel("13 has no package"));
    EXPECT_EQ(ubuntu("noble").install_newer_intel("23.43"), "apt install intel-opencl-icd");
    EXPECT_THAT(ubuntu("noble").install_newer_intel("24.31"),
                advises("add-apt-repository ppa:kobuk-team/intel-graphics && "
                        "apt install intel-opencl-icd",
                        "24.31 or later: Ubuntu 24.04 has only 23.43"));
    EXPECT_THAT(debian("bookworm").install_newer_intel("24.31"), links_to_intel("only 22.43"));
    EXPECT_THAT(on("arch").install_newer_intel("24.31"),
                advises("pacman -S intel-compute-runtime", "24.31"));
}

TEST_F(Packages, AnOldIntelGpuNeverGetsARuntimeThatDroppedIt) {
    constexpr auto legacy = Package::intel_legacy;
    EXPECT_EQ(ubuntu("noble").install(legacy), "apt install intel-opencl-icd");
    EXPECT_EQ(ubuntu("resolute").install(legacy), "apt install intel-opencl-icd-legacy");
    EXPECT_THAT(ubuntu("plucky").install(legacy), links_to_intel("legacy1"));
    EXPECT_THAT(debian("trixie").install(legacy), links_to_intel("24.35"));
    EXPECT_THAT(on("fedora").install(legacy), advises("dnf install mesa-libOpenCL", "iris"));
    EXPECT_THAT(on("arch").install(legacy), advises("yay -S intel-compute-runtime-legacy", "AUR"));
}

TEST_F(Packages, RocmIsNamedWhereItExistsAndWithWhatItRemoves) {
    EXPECT_THAT(debian("bookworm").install(Package::amd),
                advises("apt install mesa-opencl-icd", "AMD's repository"));
    EXPECT_EQ(debian("trixie").install(Package::amd), "apt install rocm-opencl-icd");
    facts.drivers = {{.candidate = driver_at("/usr/lib/libpocl.so.2")}};
    EXPECT_THAT(debian("trixie").install(Package::amd), HasSubstr("remove the OpenCL drivers"));
    facts.drivers = {{.candidate = driver_at("/usr/lib/libamdocl64.so")}};
    EXPECT_THAT(debian("trixie").install(Package::mesa), HasSubstr("remove ROCm's"));
    facts.drivers = {{.candidate = driver_at("/opt/rocm/lib/libamdocl64.so")}};
    EXPECT_EQ(debian("trixie").install(Package::mesa), "apt install mesa-opencl-icd");
}

TEST_F(Packages, NvidiasPackagesComeWithWhatTheyNeed) {
    EXPECT_THAT(debian("bookworm").install(Package::nvidia_module),
                AllOf(HasSubstr(" linux-headers-"), HasSubstr("non-free-firmware")));
    EXPECT_THAT(debian("bullseye").install(Package::nvidia),
                testing::EndsWith("contrib and non-free"));
    EXPECT_THAT(on("fedora").install(Package::nvidia), HasSubstr("RPM Fusion"));
    EXPECT_EQ(ubuntu("noble").install(Package::nvidia), "ubuntu-drivers install");
    facts.hardware.nvidia_module_version = "570.86.15";
    EXPECT_THAT(ubuntu("noble").install_library("libnvidia-nvvm.so.4"),
                advises("apt install libnvidia-compute-570", "570.86.15"));
}

TEST_F(Packages, MesaComesFromBackportsIfTheReleasesOwnIsTooOld) {
    EXPECT_EQ(debian("trixie").install_mesa("24.2"), "apt install mesa-opencl-icd");
    EXPECT_THAT(debian("bookworm").install_mesa("24.2"),
                advises("apt install -t bookworm-backports mesa-opencl-icd", "only 22.3"));
    EXPECT_THAT(debian("bookworm").install_mesa("25.1"), advises("", "upgrade the system"));
    EXPECT_THAT(ubuntu("jammy").install_mesa("24.2"), advises("", "PPA"));
}

TEST_F(Packages, ALibraryHasTheNameThatItsReleaseGivesIt) {
    const std::array<std::string, 3> cases[] = {
        {"bookworm", "libLLVM.so.19.1", "libllvm19"},
        {"bookworm", "libLLVM-15.so.1", "libllvm15"},
        {"trixie", "libLLVM-17.so.1", "libllvm17t64"},
        {"trixie", "libclang-cpp.so.19.1", "libclang-cpp19"},
        {"bookworm", "libelf.so.1", "libelf1"},
        {"trixie", "libelf.so.1", "libelf1t64"},
        {"bookworm", "/lib/libtinfo.so.5", "libtinfo5"},
        {"trixie", "libOpenCL.so", "ocl-icd-opencl-dev"}};
    for (const auto& [codename, soname, package] : cases)
        EXPECT_EQ(debian(codename).install_library(soname), "apt install " + package);
    EXPECT_EQ(on("fedora").install_library("libz.so.1"), "dnf install 'libz.so.1()(64bit)'");
}

TEST_F(Packages, WhatCannotBeInstalledIsNotOffered) {
    EXPECT_THAT(debian("trixie").install_library("libtinfo.so.5"), advises("", "no package"));
    EXPECT_THAT(ubuntu("noble").install_library("libtinfo.so.5"), advises("", "no package"));
    EXPECT_THAT(debian("trixie").install_library("libLLVM-14.so.1"), advises("", "no package"));
    EXPECT_THAT(debian("trixie").install_library("libsvml.so"), advises("", "oneAPI"));
    EXPECT_THAT(on("arch").install_32_bit(Package::pocl), advises("", "32-bit"));
}

TEST_F(Packages, AGuessIsMarkedAsOne) {
    const auto packages = debian("trixie");
    EXPECT_THAT(packages.install_library("libFoo_2.so.1"),
                advises("apt install libfoo-2-1", "a guess: `apt-file search -- libFoo_2.so.1`"));
    EXPECT_THAT(packages.install_library("libfoo.so"), StartsWith("apt-file search"));
    EXPECT_THAT(packages.install_library("libc.so.6-"), StartsWith("apt-file search"));
    EXPECT_THAT(on("void").install_library("liba\nb.so"), testing::Not(HasSubstr("\n")));
}

TEST_F(Packages, ClangsHeadersAreThoseOfTheDriversLlvm) {
    EXPECT_EQ(debian("trixie").install_clang_headers(17), "apt install libclang-common-17-dev");
    EXPECT_THAT(debian("trixie").install_clang_headers(0),
                advises("apt install libclang-common-19-dev", "guess"));
    EXPECT_THAT(debian("trixie").install_clang_headers(14), advises("", "no Clang 14"));
    EXPECT_EQ(on("fedora").install_clang_headers(0), "dnf install clang-libs");
}

TEST_F(Packages, EachCommandOfAChainGetsItsOwnSudo) {
    facts.system.is_root = false;
    EXPECT_EQ(debian("trixie").install_32_bit(Package::loader),
              "sudo dpkg --add-architecture i386 && sudo apt update && "
              "sudo apt install ocl-icd-libopencl1:i386");
}

TEST_F(Packages, AnEnvironmentsDriverGetsItsLibrariesFromTheEnvironment) {
    facts.system.variables = {{"VIRTUAL_ENV", "/venv"}, {"CONDA_PREFIX", "/conda"}};
    const auto supply = [this](const Candidate& driver, const char* soname) {
        return debian("trixie").install_in_environment(driver, soname);
    };
    const auto from_pip = driver_at("/venv/lib/libintelocl.so", Origin::variable);
    EXPECT_EQ(supply(from_pip, "libintlc.so.5"), "pip install intel-cmplr-lib-rt");
    EXPECT_EQ(supply(from_pip, "libtbb.so.12"), "pip install tbb");
    EXPECT_EQ(supply(from_pip, "libz.so.1"), "");
    EXPECT_EQ(supply(driver_at("/conda/lib/libpocl.so"), "libLLVM.so.19.1"),
              "conda install -c conda-forge libllvm19");
    EXPECT_THAT(
        supply(driver_at("/idle/lib/libintelocl.so", Origin::virtual_environment), "libsvml.so"),
        advises("pip install intel-cmplr-lib-rt", "/idle"));
    EXPECT_EQ(supply(driver_at("/usr/lib/libpocl.so.2", Origin::conda), "libz.so.1"), "");
}

TEST_F(Packages, ADriverIsReinstalledByWhatInstalledIt) {
    facts.system.variables = {{"CONDA_PREFIX", "/env"}};
    const std::pair<const char*, const char*> cases[] = {
        {"/env/lib/python3.12/site-packages/pyopencl/.libs/libpocl-21062cec.so",
         "pip install --force-reinstall pocl-binary-distribution"},
        {"/env/lib/libintelocl.so",
         "conda install -c conda-forge --force-reinstall intel-opencl-rt"},
        {"/usr/lib/libamdocl64.so", "apt install --reinstall rocm-opencl-icd"},
        {"/usr/lib/libRusticlOpenCL.so.1", "apt install --reinstall mesa-opencl-icd"},
        {"/usr/lib/libpocl.so.2",
         "apt install --reinstall pocl-opencl-icd libpocl2-common libpocl2t64"},
        {"/usr/lib/intel-opencl/libigdrcl.so", ""},
        {"/usr/local/lib/libpocl.so.2", ""},
        {"/opt/rocm/lib/libamdocl64.so", ""}};
    for (const auto& [library, fix] : cases)
        EXPECT_EQ(debian("trixie").reinstall(driver_at(library)), fix);
}

/// Returns every fix whose package name is not a guess.
Strings every_fix(const Facts& facts, const AptRelease& release) {
    const LinuxPackages packages(facts);
    Strings fixes{packages.install_newer_intel(release.intel), packages.install_mesa(release.mesa),
                  packages.install_mesa(release.backported_mesa)};
    for (int i = 0; i <= static_cast<int>(Package::linker); ++i) {
        fixes.push_back(packages.install(static_cast<Package>(i)));
        fixes.push_back(packages.install_32_bit(static_cast<Package>(i)));
    }
    for (const auto& library : packaging::apt_libraries())
        fixes.push_back(packages.install_library(std::string(library.soname)));
    for (int major = 0; major < 40; ++major) {
        fixes.push_back(packages.install_clang_headers(major));
        for (const char* stem : {"libLLVM.so.", "libclang-cpp.so."})
            fixes.push_back(packages.install_library(text::concat(stem, major)));
    }
    for (const char* stem : {"libpocl", "libnvidia-opencl", "libamdocl64", "libigdrcl",
                             "libigdrcl_legacy1", "libRusticlOpenCL"})
        fixes.push_back(packages.reinstall(driver_at(text::concat("/usr/lib/", stem, ".so"))));
    return fixes;
}

/// Fetches indexes from the machine's own mirror, into a folder of its own.
class RealIndexes : public testing::Test, protected test::Sandbox {
protected:
    /// Package versions, keyed by "name" for amd64 and by "name:i386".
    using Index = std::map<std::string, std::string>;

    void SetUp() override {
        environment = os::current_environment().set("LC_ALL", "C");
        if (const auto is_long = environment.get("ANYCL_TEST_LONG");
            is_long.empty() || is_long == "0")
            GTEST_SKIP() << "it downloads, so it needs ANYCL_TEST_LONG=1";
        machine = gather_system({});
        if (!packaging::apt_release_of(machine)) GTEST_SKIP() << "it needs Debian or Ubuntu";
        // Third-party repositories use the codename too, but have no -updates suite.
        for (const auto& suite : {machine.codename + "-updates", machine.codename}) {
            const auto found = run({"apt-get", "indextargets", "--no-release-info", "--format",
                                    "$(REPO_URI)", "Release: " + suite, "Component: main"});
            if (mirror_.empty()) mirror_ = found.output.substr(0, found.output.find('\n'));
        }
        ASSERT_NE(mirror_, "");
    }

    /// Returns an empty index if the mirror has retired the suites.
    Index fetch(const Strings& suites) const {
        const char* components = packaging::family_of(machine) == packaging::Family::ubuntu
                                     ? "main restricted universe multiverse"
                                     : "main contrib non-free";
        std::string sources;
        // Only names are read, and the machine may lack the keys of later releases.
        for (const auto& suite : suites)
            sources += text::concat("deb [trusted=yes target=Packages] ", mirror_, ' ', suite, ' ',
                                    components, '\n');
        write("sources.list", sources);
        write("status", "");
        folder("lists/partial");
        write("apt.conf", text::replace_all(R"(
            #clear APT::Update;
            #clear APT::Architectures;
            APT { Architecture "amd64"; Architectures { "amd64"; "i386"; }; };
            Dir { State "@"; State::status "@/status"; Cache "@"; };
            Dir::Etc { sourcelist "@/sources.list"; sourceparts "/dev/null"; };
            )",
                                            "@", root()));
        const auto update = run({"apt-get", "-c", path("apt.conf"), "update"});
        if (text::contains(update.errors, "does not have a Release file")) return {};
        EXPECT_TRUE(update.succeeded()) << update.errors;
        const auto listed = run({"sh", "-c", R"(apt-cache -c "$0" dumpavail | awk '
            /^Package:/ { name = $2 }
            /^Version:/ { version = $2; sub(/^[0-9]+:/, "", version) }
            /^Architecture:/ { suffix = $2 == "i386" ? ":i386" : "" }
            /^$/ { print name suffix, version }')",
                                 path("apt.conf")});
        Index index;
        for (const auto& line : text::split(listed.output, "\n"))
            index[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
        EXPECT_FALSE(index.empty()) << update.errors << listed.errors;
        return index;
    }

    /// Pastes the fixes into a shell in which apt only prints what it is asked to install.
    std::set<std::string> names_in(const Strings& fixes) const {
        const auto pasted = run({"bash", "-ec", R"(
            PATH=
            apt() { [ $1 = update ] || for word in "${@:2}"; do
                case $word in -* | *-backports) ;; *) echo "$word" ;; esac
            done; }
            dpkg() { [ $1 = --add-architecture ] || echo amd64; }
            add-apt-repository() { :; }; ubuntu-drivers() { :; }; xdg-open() { :; }
            )" + text::join(fixes, "\n")});
        EXPECT_TRUE(pasted.succeeded()) << pasted.errors;
        const auto names = text::split(pasted.output, "\n");
        return {names.begin(), names.end()};
    }

    System machine;

private:
    std::string mirror_;
};

/// Updates may bring a later version than the table has, but never an earlier one.
MATCHER_P(IsAtLeast, least, "") {
    return arg.empty() == least.empty() && !text::natural_less(arg, least);
}

TEST_F(RealIndexes, HaveEveryPackageThatAFixNames) {
    Strings checked;
    for (const AptRelease& release : packaging::apt_releases()) {
        if (release.family != packaging::family_of(machine)) continue;
        const std::string codename(release.codename);
        SCOPED_TRACE(codename);
        auto index = fetch(release.family == packaging::Family::ubuntu
                               ? Strings{codename, codename + "-updates"}
                               : Strings{codename});
        if (index.empty()) continue;
        checked.push_back(codename);

        const Facts facts{.system = {.distributions = machine.distributions,
                                     .codename = codename,
                                     .is_root = true}};
        const auto names = names_in(every_fix(facts, release));
        EXPECT_THAT(names, testing::Contains("ocl-icd-libopencl1"));
        for (const auto& name : names) EXPECT_TRUE(index.contains(name)) << name;
        for (const auto& library : packaging::apt_libraries()) {
            // This package holds many libraries, so its name does not follow from the soname.
            if (library.package.starts_with("libigdfcl")) continue;
            if (packaging::apt_package_of(library.soname, release) != "") continue;
            EXPECT_FALSE(index.contains(std::string(library.package))) << library.soname;
        }
        EXPECT_EQ(index.contains("rocm-opencl-icd"), release.has(AptRelease::rocm));
        EXPECT_THAT(index["intel-opencl-icd"], IsAtLeast(release.intel));
        EXPECT_THAT(index["mesa-opencl-icd"], IsAtLeast(release.mesa));
        if (!release.backported_mesa.empty()) {
            EXPECT_THAT(fetch({codename + "-backports"})["mesa-opencl-icd"],
                        IsAtLeast(release.backported_mesa));
        }
        if (release.suite == packaging::Suite::forky) {
            const auto sid = fetch({"sid"});
            for (const auto& name : names) EXPECT_TRUE(sid.contains(name)) << name << " in sid";
        }
    }
    EXPECT_THAT(checked, testing::Contains(packaging::apt_release_of(machine)->codename));
    RecordProperty("releases", text::join(checked, " "));
}

}  // namespace
}  // namespace anycl::doctor
