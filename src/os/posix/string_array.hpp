#pragma once

#include <string>
#include <vector>

namespace anycl::os {

/// Strings in the form that execve() takes.
class StringArray {
public:
    explicit StringArray(std::vector<std::string> strings) : strings_(std::move(strings)) {
        for (auto& string : strings_) pointers_.push_back(string.data());
        pointers_.push_back(nullptr);
    }
    char* const* get() const { return pointers_.data(); }

private:
    std::vector<std::string> strings_;
    std::vector<char*> pointers_;
};

}  // namespace anycl::os
