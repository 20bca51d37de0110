// Searches a block header for its nonce. Only the nonce goes to standard output.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "options.hpp"
#include "searcher.hpp"

namespace nonce_search {
namespace {

enum ExitStatus { found = 0, not_found = 1, bad_input = 2, failed = 3, interrupted = 130 };

volatile std::sig_atomic_t is_interrupted = 0;

/// Arguments and devices' names must not steer the terminal.
void say(const auto&... parts) {
    std::ostringstream line;
    ((line << std::fixed << std::setprecision(1)) << ... << parts);
    auto text = line.str();
    std::ranges::replace_if(
        text,
        [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 127; },
        '?');
    std::cerr << text + '\n';
}

/// Silent for a short search, and then ever less frequent, so that it also suits a log.
class Progress {
public:
    explicit Progress(std::uint64_t total) : total_(static_cast<double>(total)) {}

    void add(std::uint64_t nonces) {
        done_ += static_cast<double>(nonces);
        const double now = seconds();
        if (now < next_report_ || done_ == total_) return;
        say(100 * done_ / total_, "% at ", rate(), " MH/s, at most ", now * (total_ / done_ - 1),
            " s to go");
        next_report_ = now + std::min(now, 30.0);
    }

    /// Millions of hashes a second.
    double rate() const { return done_ == 0 ? 0 : done_ / seconds() / 1e6; }

private:
    using Clock = std::chrono::steady_clock;

    double seconds() const { return Seconds(Clock::now() - start_).count(); }

    Clock::time_point start_ = Clock::now();
    double total_;
    double done_ = 0;
    double next_report_ = 1;
};

anycl::Device choose_device(const std::string& selector) {
    if (selector.empty()) return anycl::default_device();
    // The library reads it at its first use, and putenv keeps the pointer.
    static std::string setting = "ANYCL_DEVICES=" + selector;
    putenv(setting.data());
    try {
        return anycl::default_device();
    } catch (const anycl::Error& error) {
        if (!error.explanation().starts_with(setting)) throw;
        throw std::invalid_argument("-d " + selector + error.explanation().substr(setting.size()));
    }
}

void report(const Header& header, std::uint32_t nonce) {
    const Number hash = header.hash_with(nonce);
    if (hash > header.target()) {
        throw std::runtime_error("the device claims the nonce " + std::to_string(nonce) +
                                 ", which misses the target; run `anycl doctor`");
    }
    say("verified on the host: ", to_hex(hash));
    if (!(std::cout << nonce << '\n' << std::flush))
        throw std::runtime_error("cannot write the nonce, " + std::to_string(nonce));
}

ExitStatus run(const Options& options) {
    const Header header(*options.header);
    const anycl::Device device = choose_device(options.device);
    Searcher searcher(device, header, options.work_size, options.vectors);
    // Only now, as a driver may install handlers of its own while it compiles.
    std::signal(SIGINT, [](int) { is_interrupted = 1; });

    Progress progress(options.count);
    const std::uint64_t end = options.from + options.count;
    std::uint64_t next = options.from;
    Searcher::Batch batch;
    while (next < end && !batch.nonce && !is_interrupted) {
        batch = searcher.search(static_cast<std::uint32_t>(next), end - next);
        next += batch.size;
        progress.add(batch.size);
    }
    say("tried ", next - options.from, " at ", progress.rate(), " MH/s on ", device.name());

    if (batch.nonce) {
        report(header, *batch.nonce);
        return found;
    }
    if (next < end) {
        say("interrupted; go on with --from ", next, " --count ", end - next);
        return interrupted;
    }
    say("no nonce from ", options.from, " to ", end - 1, " meets the target");
    return not_found;
}

}  // namespace
}  // namespace nonce_search

int main(int argc, char** argv) {
    using namespace nonce_search;
    try {
        const Options options({argv + std::min(argc, 1), argv + argc});
        if (!options.wants_help) return run(options);
        std::cout << help;
        return EXIT_SUCCESS;
    } catch (const std::invalid_argument& error) {
        say("nonce-search: ", error.what());
        return bad_input;
    } catch (const std::exception& error) {
        say("nonce-search: ", error.what());
        return failed;
    }
}
