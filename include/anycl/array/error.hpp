#pragma once

#include <string>
#include <utility>

#include <anycl/error.hpp>

namespace anycl {

/// This is thrown for an operation that is invalid for its arrays, whatever the device.
class ArrayError : public Error {
public:
    /// Python raises the exception of this name, as NumPy does. The last is its LinAlgError.
    enum class Kind { type, value, index, axis, overflow, zero_division, linear_algebra };

    ArrayError(Kind kind, std::string explanation)
        : Error("Array", CL_INVALID_VALUE, std::move(explanation)), kind_(kind) {}

    Kind kind() const noexcept { return kind_; }

private:
    Kind kind_;
};

}  // namespace anycl
