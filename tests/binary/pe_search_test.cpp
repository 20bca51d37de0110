#include "binary/graphs.hpp"

namespace anycl::binary {
namespace {

const Pe exports_f{.exports = {"f"}};
const Pe needs_f{.imports = {{"F.dll", {"f"}}}};

class PeSearch : public Resolving {
protected:
    void spread(const std::string& name, const Names& folders) {
        const auto dll = exports_f.build(box, "built/" + name);
        for (const auto& folder : folders) box.copy(dll, folder + '/' + name);
    }

    /// Returns the folders of the copies that the search reaches, in its order.
    std::string order(const std::string& path) {
        const auto graph = graph_of(path);
        auto places = shadowed(graph, "f.dll");
        places.insert(places.begin(), place(graph, "f.dll"));
        std::erase_if(places, [](const auto& place) { return place.ends_with("unsearched"); });
        for (auto& place : places) place.resize(place.find("/f.dll"));
        return text::join(places, " ");
    }
};

TEST_F(PeSearch, EachModeHasItsOrder) {
    spread("f.dll", {"app", "plugins", "added", "cwd", "c/Tools", "c/WINDOWS", "c/WINDOWS/system",
                     "c/WINDOWS/system32"});
    const auto plugin = needs_f.build(box, "plugins/plugin.dll");
    process = {.host = Pe{}.build(box, "app/app.exe"),
               .root = box.path("c"),
               .working_folder = box.path("cwd"),
               .path = {R"("C:\tools\")"},
               .dll_folders = {box.path("added")}};
    const std::string system = "c/WINDOWS/system32";
    const auto windows = system + " c/WINDOWS/system c/WINDOWS";
    EXPECT_EQ(order(plugin), "app " + windows + " cwd c/Tools");
    const std::pair<LoadMode, std::string> orders[] = {
        {LoadMode::unsafe, "app cwd " + windows + " c/Tools"},
        {LoadMode::altered, "plugins " + windows + " cwd c/Tools"},
        {LoadMode::dll_directory, "app added " + windows + " c/Tools"},
        {LoadMode::search_flags, "plugins app added " + system},
        {LoadMode::packaged, "added app " + system},
    };
    for (const auto& [mode, expected] : orders) {
        process.mode = parse_load_mode(name_of(mode));
        EXPECT_EQ(order(plugin), expected) << name_of(mode);
    }
}

TEST_F(PeSearch, WindowsOwnDllsAreAssumedButNoOthers) {
    const auto graph = graph_of(Pe{
        .imports = {
            {"KERNEL32.dll", {"a"}},
            {"VERSION.dll", {"b"}},
            {"api-ms-win-crt-heap-l1-1-0.dll", {"c"}},
            {"VCRUNTIME140.dll", {"d"}},
            {"OpenCL.dll", {"e"}}}}.build(box, "app.exe"));
    EXPECT_THAT(problems(graph),
                testing::UnorderedElementsAre("warning: app.exe needs VCRUNTIME140.dll",
                                              "error: app.exe needs OpenCL.dll"));
}

TEST_F(PeSearch, AKnownDllBeatsTheProgramsOwnCopy) {
    spread("user32.dll", {"app", "c/Windows/System32"});
    spread("version.dll", {"app", "c/Windows/System32"});
    process.root = box.path("c");
    const auto graph = graph_of(
        Pe{.imports = {{"user32.dll", {"f"}}, {"version.dll", {"g"}}}}.build(box, "app/app.exe"));
    EXPECT_EQ(place(graph, "user32"), "c/Windows/System32/user32.dll by known-dll");
    EXPECT_EQ(place(graph, "version"), "app/version.dll by program-folder");
}

TEST_F(PeSearch, NothingIsAssumedOfAWholeWindows) {
    const auto program = Pe{.imports = {{"mf.dll", {"f"}}}}.build(box, "app.exe");
    process.root = box.folder("Windows");
    box.folder("Windows/System32");
    EXPECT_THAT(problems(graph_of(program)), IsEmpty());
    spread("ntdll.dll", {"Windows/System32"});
    EXPECT_THAT(problems(graph_of(program)), ElementsAre("error: app.exe needs mf.dll"));
}

TEST_F(PeSearch, A32BitProgramSeesSysWow64AndPassesOverWideCopies) {
    spread("f.dll", {"app", "c/Windows/System32"});
    Pe{.exports = {"f"}, .bits = 32}.build(box, "c/Windows/SysWOW64/f.dll");
    const auto program = Pe{.imports = needs_f.imports, .bits = 32}.build(box, "app/app.exe");
    const auto alone = graph_of(program);
    EXPECT_THAT(problems(alone), ElementsAre("error: app.exe needs F.dll"));
    EXPECT_EQ(alone.modules[1].shadowed.at(0).defect, "is for x86-64, not i386");

    process.root = box.path("c");
    EXPECT_EQ(place(graph_of(program), "f.dll"), "c/Windows/SysWOW64/f.dll by system-folder");
}

TEST_F(PeSearch, ALoadedDllWinsByItsName) {
    spread("f.dll", {"app", "plugins", "elsewhere"});
    const auto plugin = needs_f.build(box, "plugins/plugin.dll");
    process = {.host = needs_f.build(box, "app/app.exe"), .mode = LoadMode::altered};
    EXPECT_EQ(order(plugin), "app plugins");
    process.loaded = {box.path("elsewhere/f.dll")};
    EXPECT_EQ(place(graph_of(plugin), "f.dll"), "elsewhere/f.dll by loaded");
    EXPECT_EQ(place(resolve_name("f", process).value, "f.dll"), "elsewhere/f.dll by loaded");
}

TEST_F(PeSearch, ALocalFolderRedirects) {
    spread("f.dll", {"app", "app/app.exe.local"});
    EXPECT_EQ(order(needs_f.build(box, "app/app.exe")), "app/app.exe.local app");
}

TEST_F(PeSearch, AManifestLeadsToSharedAndThenPrivateAssemblies) {
    const std::string shared = "c/Windows/WinSxS/amd64_vendor.crt_1fc8_9.0.";
    spread("f.dll", {"app", "app/Vendor.CRT", shared + "1_none", shared + "2_none",
                     "c/Windows/WinSxS/amd64_vendor.mfc_1fc8_9.0.3_none"});
    process.root = box.path("c");
    auto program = needs_f;
    program.manifest = R"(<dependentAssembly><assemblyIdentity name="Vendor.CRT"/>)";
    EXPECT_EQ(order(program.build(box, "app/app.exe")),
              text::concat(shared, "2_none ", shared, "1_none app/Vendor.CRT app"));
}

TEST_F(PeSearch, DependentLoadFlagsOverrideTheMode) {
    spread("f.dll", {"app", "c/Windows/System32"});
    process.root = box.path("c");
    auto program = needs_f;
    program.source = "const _Alignas(8) short _load_config_used[128] = {256, [39] = 0x800};";
    program.imports.push_back({"late.dll", {"late"}});
    program.delayed = {"late.dll"};
    EXPECT_EQ(order(program.build(box, "app/app.exe")), "c/Windows/System32");
}

TEST_F(PeSearch, ApiSetsMapByNameAndImporter) {
    const auto schema =
        test::api_set_schema("api-ms-win-x-l1-1-3", "front.dll", "front.dll", "back.dll");
    const Pe::Import set{"API-MS-Win-X-L1-1-0.dll", {"g"}};
    Pe{.source = test::section_source(".apiset", schema)}.build(box, "c/System32/apisetschema.dll");
    Pe{{"f"}, {set}}.build(box, "c/System32/front.dll");
    Pe{{"g"}}.build(box, "c/System32/back.dll");
    Pe{{"h"}}.build(box, "app/api-ms-win-own-l1-1-0.dll");
    process.root = box.path("c");
    const auto graph =
        graph_of(Pe{.imports = {{set.dll, {"f"}}, {"api-ms-win-own-l1-1-0.dll", {"h"}}}}.build(
            box, "app/app.exe"));
    EXPECT_THAT(problems(graph), IsEmpty());
    EXPECT_THAT(graph.chain_to(graph.find("back").value()),
                ElementsAre(0, graph.find("front"), graph.find("back")));
    EXPECT_EQ(place(graph, "api-ms-win-own"), "app/api-ms-win-own-l1-1-0.dll by program-folder");
}

}  // namespace
}  // namespace anycl::binary
