// The layer behind `anycl sanitize`. It keeps a record of each object, and hands each call to the
// part that checks it. A check reports only what it is sure of, and says what it cannot decide.
#pragma once

#include "layers/channel.hpp"
#include "layers/sanitize/buffers.hpp"
#include "layers/sanitize/commands.hpp"
#include "layers/sanitize/creator.hpp"
#include "layers/sanitize/launches.hpp"
#include "layers/sanitize/lifetimes.hpp"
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
    /// `place` is known only for a command.
    void dispatch(Call& call, PlaceId place);
    void dispatch_by_function(Call& call);
    void build(Call& call);
    void look_up(Call& call);
    void set_argument(Call& call);
    void report_failure(const Call& call, PlaceId place);

    State state_;
    std::unique_ptr<OclgrindLog> exact_log_;
    Buffers buffers_;
    Creator creator_;
    Lifetimes lifetimes_;
    Launches launches_;
    Commands commands_;
};

}  // namespace anycl::layers::sanitize
