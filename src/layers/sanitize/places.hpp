// Finds the place in the host program from which the present call comes.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "layers/messages.hpp"

namespace anycl::layers::sanitize {

class Places {
public:
    explicit Places(Sink& sink) : sink_(sink) {}

    /// A place is described to the sink once. Only the report turns addresses into lines.
    PlaceId current();

private:
    Sink& sink_;
    std::mutex mutex_;
    std::map<std::string, PlaceId> script_lines_;
    std::map<std::vector<const void*>, PlaceId> stacks_;
};

/// Returns a text such as "train.py:12" if this thread runs Python code, and otherwise nothing.
/// The code of the OpenCL packages and of NumPy is passed over.
std::string current_python_line();

}  // namespace anycl::layers::sanitize
