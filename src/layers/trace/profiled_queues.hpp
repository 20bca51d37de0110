// Turns profiling on in new queues, and answers the program as if it were off.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "layers/call.hpp"

namespace anycl::layers::trace {

class ProfiledQueues {
public:
    /// Forwards any call. If that creates a queue, `adds_profiling` says whether it gets profiling.
    void forward(Call& call, bool adds_profiling);

private:
    struct AsCreated {
        /// This is empty if the program gave no list of properties.
        std::vector<cl_queue_properties> list;
        bool gives_times_anyway = false;
    };

    void create(Call& call, bool adds_profiling);
    void describe_queue(Call& call);
    void describe_times(Call& call);
    void change_queue(Call& call);
    std::optional<AsCreated> hidden_in(cl_command_queue queue);

    std::mutex mutex_;
    /// A queue stays here until its address is reused, as its events may outlive its release.
    std::unordered_map<cl_command_queue, AsCreated> hidden_;
};

}  // namespace anycl::layers::trace
