// What a language binding does differently from a C++ program.
#pragma once

#include <functional>
#include <string>

#include <anycl/event.hpp>

namespace anycl::engine {

struct BindingHooks {
    /// Runs work that takes long, such as a build. The engine holds no context's lock meanwhile.
    /// Any thread may call it, also from inside other such work.
    void (*run_slow)(const std::function<void()>& work) = [](const auto& work) { work(); };
    void (*wait)(const std::vector<Event>& events) = [](const auto& events) {
        anycl::wait(events);
    };
    /// Whether the language keeps an expression's temporaries until its statement ends.
    bool keeps_temporaries = true;
    /// Whether the language is shutting down, so that its other threads will never run again.
    bool (*has_stopped_threads)() = [] { return false; };
    /// This is called in the middle of a launch, so it must run none of the program's code.
    bool (*may_cache)() = [] { return true; };
    /// Warns that a float64 result was demoted to float32, as the device lacks float64.
    void (*warn_of_demotion)(const std::string& message) = [](const std::string&) {};
};

/// A binding may change the hooks only before the first array is made.
inline BindingHooks binding_hooks;

}  // namespace anycl::engine
