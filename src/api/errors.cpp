#include "api/errors.hpp"

#include "text/strings.hpp"

namespace anycl::api {
namespace {

constexpr ErrorCode all_errors[] = {
#define ANYCL_ERROR(name, code, explanation) {#name, code, explanation},
#include "api/errors.def"
};

const ErrorCode* find(cl_int code) {
    for (const ErrorCode& error : all_errors) {
        if (error.code == code) return &error;
    }
    return nullptr;
}

}  // namespace

std::span<const ErrorCode> error_codes() { return all_errors; }

std::string error_name(cl_int code) {
    const ErrorCode* error = find(code);
    return error ? std::string(error->name) : text::concat("error ", code);
}

std::string_view explain_error(cl_int code) {
    const ErrorCode* error = find(code);
    return error ? error->explanation : "the driver failed with a code of its own";
}

}  // namespace anycl::api
