#include "binary/graphs.hpp"

namespace anycl::binary {
namespace {

using testing::UnorderedElementsAre;

class PeLinking : public Resolving {
protected:
    Names problems_importing(const Names& symbols) {
        return problems(graph_of(Pe{.imports = {{"a.dll", symbols}}}.build(box, "app.exe")));
    }
};

TEST_F(PeLinking, ExportNamesHeedCaseAndDllNamesDoNot) {
    Pe{{"f"}}.build(box, "A.DLL");
    EXPECT_THAT(problems_importing({"f", "F"}), ElementsAre("error: app.exe needs a.dll F"));
}

TEST_F(PeLinking, OrdinalsCountFromTheBaseAndMayLeaveGaps) {
    Pe{{"f @5 NONAME", "g @7"}}.build(box, "a.dll");
    EXPECT_THAT(
        problems_importing({"p @4 NONAME", "q @5 NONAME", "r @6 NONAME", "s @7 NONAME"}),
        UnorderedElementsAre("error: app.exe needs a.dll #4", "error: app.exe needs a.dll #6"));
}

TEST_F(PeLinking, OnlyImportedForwardersAreFollowed) {
    Pe{{"sound=b.f", "broken=b.g", "lost=absent.f", "system=KERNEL32.Sleep"}}.build(box, "a.dll");
    Pe{{"f"}}.build(box, "b.dll");
    EXPECT_THAT(problems_importing({"sound", "system"}), IsEmpty());
    EXPECT_THAT(
        problems_importing({"broken", "lost"}),
        UnorderedElementsAre("error: a.dll needs b.dll g", "error: a.dll needs absent.dll"));
}

TEST_F(PeLinking, ForwardersInACircleDefineNothing) {
    Pe{{"f=b.g"}}.build(box, "a.dll");
    Pe{{"g=a.f"}}.build(box, "b.dll");
    EXPECT_THAT(problems_importing({"f"}), ElementsAre("error: b.dll needs a.dll f"));
}

TEST_F(PeLinking, DllsMayImportEachOther) {
    Pe{{"f"}, {{"b.dll", {"g"}}}}.build(box, "a.dll");
    Pe{{"g"}, {{"a.dll", {"f"}}}}.build(box, "b.dll");
    EXPECT_THAT(problems_importing({"f"}), IsEmpty());
}

TEST_F(PeLinking, WhatIsDelayedFailsAtTheFirstCall) {
    Pe{{"f"}, {{"deep.dll", {"d"}}}}.build(box, "a.dll");
    const auto graph = graph_of(Pe{.imports = {{"a.dll", {"f", "g"}}, {"absent.dll", {"h"}}},
                                   .delayed = {"a.dll", "absent.dll"}}
                                    .build(box, "app.exe"));
    EXPECT_TRUE(graph.loads());
    EXPECT_THAT(problems(graph), UnorderedElementsAre("at call: app.exe needs a.dll g",
                                                      "at call: app.exe needs absent.dll",
                                                      "at call: a.dll needs deep.dll"));
}

TEST_F(PeLinking, WindowsOwnDelayedImportsRaiseNoAlarm) {
    Pe{.exports = {"f"}, .imports = {{"ieshims.dll", {"g"}}}, .delayed = {"ieshims.dll"}}.build(
        box, "c/Windows/System32/a.dll");
    process.root = box.path("c");
    EXPECT_THAT(problems_importing({"f"}), IsEmpty());
}

TEST_F(PeLinking, ADamagedDllEndsTheSearch) {
    box.write("a.dll", "MZ");
    const auto sound = Pe{{"f"}}.build(box, "tools/a.dll");
    process.path = {box.path("tools")};
    EXPECT_THAT(problems_importing({"f"}), ElementsAre("error: app.exe needs a.dll"));
    EXPECT_EQ(graph_of(box.path("app.exe")).problems.at(0).would_do, sound);
}

TEST_F(PeLinking, APluginImportsFromItsHost) {
    const auto plugin = Pe{.imports = {{"app.exe", {"f", "g"}}}}.build(box, "plugins/plugin.dll");
    EXPECT_THAT(problems(graph_of(plugin)), IsEmpty());
    process.host = Pe{{"f"}}.build(box, "app.exe");
    EXPECT_THAT(problems(graph_of(plugin)), ElementsAre("error: plugin.dll needs app.exe g"));
}

TEST_F(PeLinking, ADllOfTheWrongWidthForItsHostIsUnusable) {
    process.host = Pe{.bits = 32}.build(box, "app.exe");
    const auto graph = graph_of(Pe{}.build(box, "a.dll"));
    EXPECT_FALSE(graph.loads());
    EXPECT_EQ(graph.modules[graph.root].file.defect, "is for x86-64, not i386");
}

}  // namespace
}  // namespace anycl::binary
