// Extension functions that have no slot in the dispatch table, which a program calls past all
// layers.
#pragma once

#include <string>

#include "layers/call.hpp"

namespace anycl::layers {

/// Forwards a call that looks up an extension function. Where that is another name for a core
/// function, the program gets the layer's own. If the program can now make objects or enqueue
/// commands unseen, this returns the cause for message::SightLost.
std::string forward_lookup(Call& call);

}  // namespace anycl::layers
