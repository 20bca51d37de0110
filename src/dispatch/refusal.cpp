#include "dispatch/refusal.hpp"

#include "discovery/log.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

void log_refusal(const api::Function& function) {
    if (!discovery::is_logging()) return;
    const auto defined_by =
        function.is_core() ? "OpenCL " + function.since.text() : std::string(function.extension);
    discovery::log(text::concat("refused ", function.name, " (", defined_by,
                                "): the driver lacks it, and it cannot be emulated there"));
}

template <std::size_t Slot, typename Pointer>
struct Refusal;

template <std::size_t Slot, typename Result, typename... Arguments>
struct Refusal<Slot, Result(CL_API_CALL*)(Arguments...)> {
    static Result CL_API_CALL call(Arguments... arguments) {
        log_refusal(api::functions[Slot]);
        return fail<Result>(CL_INVALID_OPERATION, arguments...);
    }
};

}  // namespace

constinit const api::Table refusals{
#define ANYCL_FUNCTION(name, ...) &Refusal<ANYCL_SLOT(name), decltype(api::Table::name)>::call,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
};

}  // namespace anycl::dispatch
