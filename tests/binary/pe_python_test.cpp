// An old OpenCL.dll is in System32. Whether an extension gets a better one depends on its Python.
#include <filesystem>

#include "binary/graphs.hpp"

namespace anycl::binary {
namespace {

class PePython : public Resolving {
protected:
    void install(const std::string& dll) {
        process.root = box.path("c");
        Pe{{"old"}}.build(box, "c/Windows/System32/OpenCL.dll");
        good = Pe{{"old", "recent"}}.build(box, "built/OpenCL.dll");
        Pe{{"Py_Main"}}.build(box, "c/py/" + dll);
        Pe{.imports = {{dll, {"Py_Main"}}}}.build(box, "c/py/python.exe");
        module = Pe{.imports = {{dll, {"Py_Main"}}, {"OpenCL.dll", {"recent"}}}}.build(
            box, "c/py/Lib/site-packages/m/m.pyd");
    }

    void make_conda(const std::string& release) {
        std::filesystem::remove_all(box.path("c/py/conda-meta"));
        box.write("c/py/conda-meta/python-dateutil-2.8.1-py_0.json", "{}");
        box.write("c/py/conda-meta/python-" + release + "-h0_0.json", "{}");
    }

    /// Returns the places in which the good copy wins.
    Names winning_places() {
        process.dll_folders = {box.path("added")};
        Names places;
        for (const auto& [place, folder] : {std::pair{"Library", "c/py/Library/bin"},
                                            {"python.exe", "c/py"},
                                            {"added", "added"},
                                            {"module", "c/py/Lib/site-packages/m"}}) {
            const auto copy = box.copy(good, text::concat(folder, "/OpenCL.dll"));
            if (graph_of(module).loads()) places.emplace_back(place);
            os::remove_file(copy);
        }
        return places;
    }

    std::string good;
    std::string module;
};

TEST_F(PePython, BeforeThreeEightOnlyTheModulesFolderBeatsTheSystem) {
    install("python37.dll");
    EXPECT_THAT(winning_places(), ElementsAre("module"));
}

TEST_F(PePython, SinceThreeEightAddedFoldersDoToo) {
    install("python310.dll");
    EXPECT_THAT(winning_places(), ElementsAre("python.exe", "added", "module"));
}

TEST_F(PePython, CondaDiffersByRelease) {
    install("python38.dll");
    for (const auto* release : {"3.7.12", "3.8.12", "3.9.7"}) {
        make_conda(release);
        EXPECT_THAT(winning_places(), ElementsAre("module")) << release;
    }
    for (const auto* release : {"3.8.20", "3.9.9", "3.11.0"}) {
        make_conda(release);
        EXPECT_THAT(winning_places(), ElementsAre("Library", "python.exe", "added", "module"))
            << release;
    }
    make_conda("3.8.12");
    box.environment.set("CONDA_DLL_SEARCH_MODIFICATION_ENABLE", "1");
    EXPECT_THAT(winning_places(), ElementsAre("Library", "module"));
}

TEST_F(PePython, AVirtualEnvironmentLeadsToItsHome) {
    install("python310.dll");
    box.write("c/venv/pyvenv.cfg", "version = 3.10.1\r\nhome = C:\\Py\r\n");
    module = box.copy(module, "c/venv/Lib/site-packages/m.pyd");
    EXPECT_EQ(place(graph_of(module).modules[0].file), "c/py/python.exe by given");
    process.host = Pe{}.build(box, "c/venv/Scripts/python.exe");
    EXPECT_EQ(place(graph_of(module).modules[0].file), "c/py/python.exe by given");
}

TEST_F(PePython, TheStableAbisDllIsThereInEveryMode) {
    install("python37.dll");
    Pe{{"Py_Main=python37.Py_Main"}}.build(box, "c/py/python3.dll");
    const Pe stable{.imports = {{"python3.dll", {"Py_Main"}}}};
    EXPECT_THAT(problems(graph_of(stable.build(box, "c/py/DLLs/stable.pyd"))), IsEmpty());
}

TEST_F(PePython, AnExtensionAloneDoesNotMissItsInterpreter) {
    const auto graph = graph_of(Pe{.imports = {{"python27.dll", {"Py_Main"}}}}.build(box, "m.pyd"));
    EXPECT_THAT(problems(graph), IsEmpty());
    EXPECT_EQ(graph.mode, LoadMode::altered);
}

}  // namespace
}  // namespace anycl::binary
