// Resolves the argument of --for or --pid to the binary and environment to examine.
#include <algorithm>
#include <utility>

#include "doctor/gather/parts.hpp"
#include "os/other_process.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr int most_interpreters = 4;

/// Returns the program that a script's #! line names, or python3 for a .py file without one.
std::string interpreter_of(const std::string& path, const os::Environment& environment) {
    // Windows chooses the interpreter by the file's extension alone.
    if (os::is_windows())
        return os::folded(path).ends_with(".py") ? os::find_program("python", environment) : "";
    const auto words = interpreter_line_of(path);
    if (words.empty()) return path.ends_with(".py") ? os::find_program("python3", environment) : "";
    for (const auto& word : words) {
        if (os::file_name(word) == "env" || word.starts_with('-') || text::contains(word, "="))
            continue;
        auto program = os::find_program(word, environment);
        if (program.empty())
            throw BadTarget(text::concat(path, " is a script for ", word, ", which was not found"));
        return program;
    }
    return {};
}

/// For a process under chroot, /proc gives paths as seen from outside, so its root is removed.
std::string as_process_sees(const std::string& folder, const std::string& path) {
    const auto root = os::link_target(folder + "/root").value_or("/");
    return root != "/" && os::is_within(path, root) ? path.substr(root.size()) : path;
}

Strings mapped_libraries(const std::string& folder) {
    Strings paths;
    for (const auto& line : text::split(os::read_file(folder + "/maps", 256 << 20).value, "\n")) {
        if (!text::contains(line, " r-x") || !text::contains(line, ".so")) continue;
        const auto path =
            as_process_sees(folder, line.substr(std::min(line.find('/'), line.size())));
        if (std::ranges::count(paths, path) == 0 &&
            os::is_file(text::concat(folder, "/root", path)))
            paths.push_back(path);
    }
    return paths;
}

Strings mapped_in_forking_parent(const std::string& folder) {
    constexpr unsigned forked_without_exec = 0x40;
    // The program's name is in parentheses, and may contain any character.
    const auto line = read_line(folder + "/stat");
    const auto fields = text::split(line.substr(line.rfind(')') + 1), " ");
    if (fields.size() < 7 ||
        (text::parse<unsigned>(fields[6]).value_or(0) & forked_without_exec) == 0)
        return {};
    return mapped_libraries("/proc/" + fields[1]);
}

}  // namespace

Strings interpreter_line_of(const std::string& path) {
    const auto start = text::decode(os::InputFile(path).read(0, 1024).value).text;
    if (!start.starts_with("#!")) return {};
    return text::split(start.substr(2, start.find_first_of("\r\n") - 2), " \t");
}

Target target_of_program(const std::string& name, const os::Environment& environment) {
    auto path = os::find_program(name, environment);
    if (path.empty() && os::exists(name)) path = name;
    if (path.empty())
        throw BadTarget(name + (os::is_bare_name(name) ? " is neither on PATH nor in this folder"
                                                       : " does not exist"));
    // The py.exe launcher and the Microsoft Store's app execution aliases only start the real
    // Python.
    if (os::is_windows() && (os::folded(os::file_name(path)) == "py.exe" ||
                             (discovery::is_python(path) && !os::InputFile(path).error().empty())))
        path = real_python(path, environment);
    if (const os::InputFile file(path); !file.error().empty())
        throw BadTarget(path + ' ' + file.error());

    Strings scripts;
    for (int depth = 0; depth < most_interpreters; ++depth) {
        auto interpreter = interpreter_of(path, environment);
        if (interpreter.empty()) break;
        if (os::is_posix() && discovery::is_python(path) && os::is_executable(path) &&
            !path.ends_with(".py")) {
            interpreter = real_python(os::absolute_path(path), environment);
        }
        scripts.push_back(std::exchange(path, interpreter));
    }
    path = os::absolute_path(path);
    return {.path = path, .started_as = path, .environment = environment, .scripts = scripts};
}

Target target_of_process(int id) {
    if (os::is_macos())
        throw BadTarget("--pid is not available on macOS; name the program with --for");
    if constexpr (os::is_windows()) {
        // Windows documents no way to read another process's variables.
        const auto [files, error] = os::modules_of_process(id);
        if (!error.empty()) throw BadTarget(text::concat("process ", id, ' ', error));
        return {.path = files.front(),
                .started_as = files.front(),
                .environment = os::current_environment(),
                .mapped = {files.begin() + 1, files.end()}};
    }
    const auto folder = text::concat("/proc/", id);
    if (!os::exists(folder)) throw BadTarget(text::concat("there is no process ", id));
    const auto variables = os::read_file(folder + "/environ", 16 << 20);
    auto program = os::link_target(folder + "/exe");
    if (!variables || !program) {
        throw BadTarget(text::concat(
            "process ", id, " cannot be read: it has ended, or is another user's; try with sudo"));
    }
    program = as_process_sees(folder, *program);
    if (!os::is_same_file(folder + "/root" + *program, folder + "/exe")) {
        throw BadTarget(text::concat("process ", id, " runs ", *program,
                                     ", which has been replaced since; restart it"));
    }
    Target target{.path = *program,
                  .started_as = *program,
                  .environment = os::Environment(text::split(variables.value, {"\0", 1})),
                  .mapped = mapped_libraries(folder),
                  .mapped_in_parent = mapped_in_forking_parent(folder)};
    const auto command = os::read_file(folder + "/cmdline", 16 << 20).value;
    auto first = command.substr(0, command.find('\0'));
    first = os::is_bare_name(first)
                ? os::find_program(first, target.environment)
                : os::join(os::link_target(folder + "/cwd").value_or(""), first);
    if (os::is_same_file(first, *program)) target.started_as = first;
    return target;
}

}  // namespace anycl::doctor
