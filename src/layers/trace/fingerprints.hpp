// Recognises a program that is built again.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "layers/call.hpp"
#include "layers/messages.hpp"

namespace anycl::layers::trace {

class Fingerprints {
public:
    /// Takes a successful call, and remembers the source of a program that it created.
    void note(const Call& call);
    /// Takes a successful build. Only one from source without includes gets a fingerprint.
    message::Built describe_build(const Call& call, const message::Called& called);

private:
    std::mutex mutex_;
    std::unordered_map<cl_program, std::string> sources_;
};

}  // namespace anycl::layers::trace
