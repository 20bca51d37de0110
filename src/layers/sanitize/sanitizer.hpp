// The layer behind `anycl sanitize`. It keeps a record of each object, and hands each call to the
// part that checks it. A check reports only what it is sure of, and says what it cannot decide.
#pragma once

#include "layers/channel.hpp"
#include "layers/sanitize/buffers.hpp"
#include "layers/sanitize/commands.hpp"
#include "layers/sanitize/launches.hpp"
#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

class Sanitizer : public Layer {
public:
    /// Without `receipts` there are no guard zones. With a `log_folder`, the driver is Oclgrind.
    Sanitizer(Sink& sink, std::span<Receipt> receipts, const std::string& log_folder);

    void intercept(Call& call) override;
    /// Reports on the launches that have ended, as the program exits.
    void collect() { launches_.collect(Launches::Wait::observed); }

private:
    /// The objects that a call names.
    struct Operands {
        bool are_all_known = true;
        bool is_any_gone = false;
    };

    Operands check_operands(const Call& call);
    void report_released(const Call& call, const Object& object, const Kernel* kernel = nullptr,
                         std::size_t argument = 0);
    void dispatch(Call& call);
    void create(Call& call);
    std::shared_ptr<Object> describe_new(const Call& call, ObjectKind kind, void* handle);
    void count_reference(Call& call);
    void dispose(const Objects& gone);
    void set_argument(Call& call);
    void set_callback(Call& call);
    void report_failure(const Call& call);

    State state_;
    std::span<Receipt> receipts_;
    std::unique_ptr<OclgrindLog> exact_log_;
    Buffers buffers_;
    Launches launches_;
    Commands commands_;
    std::atomic<std::uint32_t> queue_count_{0};
};

}  // namespace anycl::layers::sanitize
