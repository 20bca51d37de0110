// Tests the table of emulation methods, and the docs page that is made from it.
#include <bit>
#include <cstdlib>

#include "dispatch/emulation/table.hpp"
#include "dispatch/refusal.hpp"
#include "emulation/rig.hpp"
#include "os/files.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

namespace emulation = dispatch::emulation;

/// Returns a driver's route with the functions that `has` picks. They are never called.
dispatch::Route route_with(api::Version version,
                           const std::function<bool(const api::Function&)>& has) {
    static char stand_in = 0;
    api::Slots slots{};
    auto calls = std::bit_cast<api::Slots>(dispatch::refusals);
    for (const api::Function& function : api::functions) {
        const std::size_t slot = api::slot_of(function);
        if (function.exported && has(function)) slots[slot] = calls[slot] = &stand_in;
    }
    return {.calls = std::bit_cast<api::Table>(calls),
            .native = std::bit_cast<api::Table>(slots),
            .version = version};
}

dispatch::Route plain_driver(api::Version version) {
    return route_with(
        version, [&](auto& function) { return function.is_core() && function.since <= version; });
}

TEST(Support, NamesOnlyRealFunctions) {
    std::string names;
    for (const auto& method : emulation::methods()) {
        names += text::concat(' ', method.needs, ' ', method.tracker ? method.tracker->needs : "");
    }
    for (const auto& row : emulation::refusal_reasons()) names += text::concat(' ', row.functions);
    for (const auto& name : text::split(names, " ")) {
        EXPECT_TRUE(name.starts_with("cl_") || api::find_function(name)) << name;
    }
}

TEST(Support, SaysWhatIsInstalledForAnyMixOfFunctions) {
    Random random;
    const auto refusals = std::bit_cast<api::Slots>(dispatch::refusals);
    for (int round = 0; round < 6; ++round) {
        auto route = route_with({1, 1}, [&](auto& function) {
            // The loader answers for functions that take no handle.
            return text::has_word("clGetPlatformIDs clUnloadCompiler clGetExtensionFunctionAddress",
                                  function.name) ||
                   !random.one_in(2 + round);
        });
        emulation::install(route);
        const auto calls = std::bit_cast<api::Slots>(route.calls);
        for (const api::Function& function : api::functions) {
            const auto support = emulation::support_of(route, function);
            const std::size_t slot = api::slot_of(function);
            EXPECT_EQ(support.kind == Kind::refused, calls[slot] == refusals[slot])
                << function.name;
            EXPECT_TRUE(support.kind == Kind::native || !support.note.empty()) << function.name;
        }
    }
}

std::string old_drivers_table() {
    std::string table =
        "| Function | Since | On 1.0 | On 1.1 | On 1.2 | Note |\n|---|---|---|---|---|---|\n";
    const std::array drivers{plain_driver({1, 0}), plain_driver({1, 1}), plain_driver({1, 2})};
    for (const api::Function& function : api::functions) {
        const auto note = emulation::support_of(drivers[0], function).note;
        if (!function.is_core() || note.empty()) continue;
        table += text::concat("| `", function.name, "` | ", function.since.text(), " | ");
        for (const auto& driver : drivers) {
            table += text::concat(emulation::name_of(emulation::support_of(driver, function).kind),
                                  " | ");
        }
        table += note + " |\n";
    }
    return table;
}

/// Returns the table of the methods that the first table does not show.
std::string other_methods_table() {
    std::string table = "| Function | Needs | Note |\n|---|---|---|\n";
    const auto oldest = plain_driver({1, 0});
    for (const auto& method : emulation::methods()) {
        const api::Function& function = api::functions[method.slot];
        if (!method.put || emulation::support_of(oldest, function).note == method.note) continue;
        table +=
            text::concat("| `", function.name, "` | `",
                         text::replace_all(method.needs, " ", "`, `"), "` | ", method.note, " |\n");
    }
    return table;
}

/// Replaces the first table below `heading`.
void replace_table(std::string& page, std::string_view heading, const std::string& table) {
    const std::size_t begin = page.find("\n|", page.find(heading)) + 1;
    ASSERT_NE(begin, 0) << "no table below " << heading;
    page.replace(begin, page.find("|\n\n", begin) + 2 - begin, table);
}

TEST(Support, IsWhatTheDocsPageShows) {
    const std::string path = ANYCL_SOURCE_DIR "/docs/emulation.md";
    std::string page = read(path);
    replace_table(page, "## On old drivers", old_drivers_table());
    replace_table(page, "## Where a driver has the means", other_methods_table());
    if (std::getenv("ANYCL_UPDATE_DOCS")) {
        ASSERT_EQ(os::write_file(path, page), "");
    }
    EXPECT_TRUE(read(path) == page)
        << path << " differs from the table in the code. To renew it, run\n"
        << "ANYCL_UPDATE_DOCS=1 ctest --preset test -R IsWhatTheDocsPageShows";
}

}  // namespace
}  // namespace anycl::test
