// Asks the Python interpreter in this process, if there is one, for its line. The layer serves
// programs without Python too, so it finds the functions by name and links none.
#include <algorithm>
#include <array>
#include <memory>

#include "layers/sanitize/places.hpp"
#include "os/library.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

struct Python {
    bool is_complete = true;

    template <typename Function>
    Function* find(const char* name, const char* older_name = nullptr) {
        void* address = os::global_symbol(name);
        if (!address && older_name) address = os::global_symbol(older_name);
        is_complete = is_complete && address;
        return reinterpret_cast<Function*>(address);
    }

    int (*is_running)() = find<int()>("Py_IsInitialized");
    void* (*own_thread)() = find<void*()>("PyGILState_GetThisThreadState");
    void* (*attached_thread)() = find<void*()>("PyThreadState_GetUnchecked",
                                               "_PyThreadState_UncheckedGet");
    void* (*main_interpreter)() = find<void*()>("PyInterpreterState_Main");
    void* (*newest_thread)(void*) = find<void*(void*)>("PyInterpreterState_ThreadHead");
    void* (*older_thread)(void*) = find<void*(void*)>("PyThreadState_Next");
    int (*take_gil)() = find<int()>("PyGILState_Ensure");
    void (*restore_gil)(int) = find<void(int)>("PyGILState_Release");
    int (*disable_collector)() = find<int()>("PyGC_Disable");
    int (*enable_collector)() = find<int()>("PyGC_Enable");
    void* (*pending_error)() = find<void*()>("PyErr_Occurred");
    void (*clear_error)() = find<void()>("PyErr_Clear");
    void* (*current_frame)() = find<void*()>("PyEval_GetFrame");
    void* (*frame_before)(void*) = find<void*(void*)>("PyFrame_GetBack");
    int (*line_of)(void*) = find<int(void*)>("PyFrame_GetLineNumber");
    void* (*code_of)(void*) = find<void*(void*)>("PyFrame_GetCode");
    void* (*attribute)(void*,
                       const char*) = find<void*(void*, const char*)>("PyObject_GetAttrString");
    void* (*item)(void*, const char*) = find<void*(void*, const char*)>("PyDict_GetItemString");
    const char* (*utf8)(void*) = find<const char*(void*)>("PyUnicode_AsUTF8");
    void (*retain)(void*) = find<void(void*)>("Py_IncRef");
    void (*release)(void*) = find<void(void*)>("Py_DecRef");

    using Reference = std::unique_ptr<void, void (*)(void*)>;

    std::string text_of(void* object) const {
        const char* text = object ? utf8(object) : nullptr;
        if (!text) clear_error();
        return text ? text : "";
    }

    /// Waiting for the GIL could deadlock, unless no other thread can hold it.
    bool can_have_gil() const {
        void* thread = is_complete && is_running() ? own_thread() : nullptr;
        return thread && (attached_thread() == thread ||
                          (newest_thread(main_interpreter()) == thread && !older_thread(thread)));
    }

    bool is_users_code(void* frame) const {
        constexpr std::array<std::string_view, 5> libraries{"", "anycl", "pyopencl", "pytools",
                                                            "numpy"};
        const Reference globals(attribute(frame, "f_globals"), release);
        const auto module = text_of(globals ? item(globals.get(), "__name__") : nullptr);
        return std::ranges::count(libraries, module.substr(0, module.find('.'))) == 0;
    }

    std::string users_line() const {
        Reference frame(current_frame(), release);
        retain(frame.get());
        while (frame && !is_users_code(frame.get())) frame.reset(frame_before(frame.get()));
        if (!frame) return {};
        const Reference code(code_of(frame.get()), release);
        const Reference file(attribute(code.get(), "co_filename"), release);
        return text::concat(text_of(file.get()), ':', line_of(frame.get()));
    }
};

}  // namespace

std::string current_python_line() {
    static const Python python;
    if (!python.can_have_gil()) return {};
    const int gil = python.take_gil();
    // A collection would run finalisers, and so other OpenCL calls, in the middle of this one.
    const bool was_collecting = python.disable_collector() != 0;
    auto line = python.pending_error() ? "" : python.users_line();
    if (was_collecting) python.enable_collector();
    python.restore_gil(gil);
    return line;
}

}  // namespace anycl::layers::sanitize
