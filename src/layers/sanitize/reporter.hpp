// Sends the sanitizer's findings, and says once what it leaves unchecked.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include "layers/messages.hpp"

namespace anycl::layers::sanitize {

class Reporter {
public:
    explicit Reporter(Sink& sink) : sink_(sink) {}

    void send(const Message& message) { sink_.send(message); }

    void leave_unchecked(const std::string& sentence) {
        constexpr std::size_t most_sentences = 40;
        const std::scoped_lock lock(mutex_);
        if (said_.size() < most_sentences && said_.insert(sentence).second)
            sink_.send(message::Unchecked{sentence});
    }

private:
    Sink& sink_;
    std::mutex mutex_;
    std::set<std::string> said_;
};

}  // namespace anycl::layers::sanitize
