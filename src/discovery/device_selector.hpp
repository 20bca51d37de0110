// The syntax of ANYCL_DEVICES, which is terms separated by commas, such as "gpu:1,cpu,!intel".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "discovery/listing.hpp"

namespace anycl::discovery {

struct ListedDevice {
    const PlatformListing* platform = nullptr;
    const DeviceListing* device = nullptr;
};

struct Selection {
    struct Choice {
        /// The device's index in the list that select_devices() was given.
        std::size_t index = 0;
        /// The index of the term that chose the device.
        std::size_t term = 0;
    };

    /// The chosen devices, in the order of the terms.
    std::vector<Choice> choices;
    std::vector<std::string> unmatched_terms;
};

/// A term is `all`, a type, an index, or text from the name of a device, its vendor or its
/// platform. `TERM:N` takes the Nth match, `TERM:rank` spreads the matches round-robin over a
/// machine's processes, and `!TERM` excludes. An empty selector takes all devices.
Selection select_devices(std::string_view selector, const std::vector<ListedDevice>& offers,
                         std::size_t rank);

bool depends_on_rank(std::string_view selector);

}  // namespace anycl::discovery
