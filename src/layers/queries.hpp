// The layers' own queries, which go straight to the functions below. A failed one gives zero or
// nothing.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "layers/call.hpp"

namespace anycl::layers {

template <typename Value>
Value info(auto function, auto... subject_and_query) {
    Value value{};
    return function(subject_and_query..., sizeof value, &value, nullptr) == CL_SUCCESS ? value
                                                                                       : Value{};
}

template <typename Element>
std::vector<Element> info_list(auto function, auto... subject_and_query) {
    std::size_t size = 0;
    if (function(subject_and_query..., 0, nullptr, &size) != CL_SUCCESS) return {};
    std::vector<Element> list(size / sizeof(Element));
    if (list.empty() || function(subject_and_query..., size, list.data(), nullptr) != CL_SUCCESS)
        return {};
    return list;
}

std::string info_text(auto function, auto... subject_and_query) {
    auto characters = info_list<char>(function, subject_and_query...);
    characters.push_back('\0');
    return characters.data();
}

std::string name_of(cl_kernel kernel);
std::string name_of(cl_device_id device);
std::string platform_name_of(cl_device_id device);
bool is_cpu(cl_device_id device);
/// Mesa 22 accepts profiling, and gives zero for every time.
bool has_timer(cl_device_id device);
bool is_in_order(cl_command_queue queue);
std::size_t size_of(cl_mem memory);
cl_device_id device_of(cl_command_queue queue);

/// Returns CL_COMPLETE, an earlier state, or a negative code if the command or the query failed.
cl_int status_of(cl_event event);

/// Polls until the command has ended, and returns its status then or after `patience`. A real wait
/// might never end, as the command may depend on something that the program has yet to do.
cl_int await_status(cl_event event, std::chrono::nanoseconds patience);

/// Returns the pieces that clCreateProgramWithSource was given, joined.
std::string source_in(const Call& call);

}  // namespace anycl::layers
