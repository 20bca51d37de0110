// Runs a Python interpreter to learn what its files do not reveal.
#include "doctor/gather/parts.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// The first entry of sys.path is dropped, as it is the working directory and may hold anything. An
/// answer is written as bytes, since print() would use a code page on Windows.
constexpr std::string_view script_start =
    "import sys\n"
    "sys.path[:] = [p for p in sys.path if p]\n"
    "import os\n"
    "def answer(path):\n"
    "    sys.stdout.flush()\n"
    "    os.write(1, b'\\n' + (path if isinstance(path, bytes) else os.fsencode(path)))\n";

/// Returns the path that `script` passes to answer(), or "" if there is no such file or folder.
std::string ask_python(const std::string& python, const os::Environment& environment,
                       std::string_view script, const std::string& argument = "") {
    const auto result = os::run({{python, "-c", text::concat(script_start, script), argument},
                                 environment,
                                 os::Seconds(20)});
    const auto lines = text::split(result.output, "\r\n");
    return !lines.empty() && os::is_absolute(lines.back()) && os::exists(lines.back())
               ? lines.back()
               : "";
}

/// Guesses PyOpenCL's folder for a Python on Windows that is too old or too broken to answer.
std::string usual_package_folder(const std::string& python) {
    const auto home = os::parent(python);
    const auto prefix =
        os::exists(os::join(os::parent(home), "pyvenv.cfg")) ? os::parent(home) : home;
    return os::join(prefix, "Lib/site-packages/pyopencl");
}

}  // namespace

std::string real_python(const std::string& path, const os::Environment& environment) {
    const auto answer = ask_python(path, environment, "answer(sys.executable)");
    return answer.empty() ? path : answer;
}

std::string find_pyopencl(const Target& target) {
    if (!discovery::is_python(target.path)) return {};
    for (const auto& path : target.mapped) {
        if (os::file_name(os::parent(path)) == "pyopencl" &&
            os::file_name(path).starts_with("_cl."))
            return path;
    }
    auto folder = ask_python(target.started_as, target.environment,
                             "import importlib.util as u\n"
                             "answer(u.find_spec('pyopencl').submodule_search_locations[0])");
    if (folder.empty() && os::is_windows()) folder = usual_package_folder(target.started_as);
    if (folder.empty()) return {};
    const auto modules = os::find_matches(folder, os::is_windows() ? "_cl*.pyd" : "_cl*.so");
    return modules.empty() ? "" : modules.front();
}

std::string loader_taken_by(const Target& python, const std::string& extension) {
    // The module may fail to initialise without its package, but the DLL stays loaded.
    return ask_python(
        python.started_as, python.environment,
        "import ctypes, importlib.util as u\n"
        "try:\n"
        "    u.module_from_spec(u.spec_from_file_location('_cl', sys.argv[1]))\n"
        "except Exception:\n"
        "    pass\n"
        "kernel = ctypes.WinDLL('kernel32')\n"
        "kernel.GetModuleHandleW.restype = ctypes.c_void_p\n"
        "module = kernel.GetModuleHandleW('OpenCL.dll')\n"
        "path = ctypes.create_unicode_buffer(32768)\n"
        "if module and kernel.GetModuleFileNameW(ctypes.c_void_p(module), path, 32768):\n"
        "    answer(path.value)\n",
        extension);
}

}  // namespace anycl::doctor
