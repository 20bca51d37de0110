#include <algorithm>

#include <anycl/error.hpp>

#include "api/errors.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl {

struct Error::Parts {
    std::string call;
    cl_int code;
    std::string explanation;
    std::string build_log;

    /// The call and the code follow the headline, ahead of any evidence.
    std::string message() const {
        std::string lines = explanation;
        lines.insert(std::min(lines.find('\n'), lines.size()),
                     text::concat(" (", call, ": ", api::error_name(code), ')'));
        return text::printable_lines(lines);
    }
};

Error::Error(std::string call, cl_int code, std::string explanation, std::string build_log)
    : Error(std::make_shared<const Parts>(Parts{
          std::move(call), code,
          explanation.empty() ? std::string(api::explain_error(code)) : std::move(explanation),
          std::move(build_log)})) {}

Error::Error(std::shared_ptr<const Parts> parts)
    : std::runtime_error(parts->message()), parts_(std::move(parts)) {}

const std::string& Error::call() const noexcept { return parts_->call; }
cl_int Error::code() const noexcept { return parts_->code; }
std::string Error::code_name() const { return api::error_name(parts_->code); }
const std::string& Error::explanation() const noexcept { return parts_->explanation; }
const std::string& Error::build_log() const noexcept { return parts_->build_log; }

}  // namespace anycl
