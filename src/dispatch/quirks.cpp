#include "dispatch/quirks.hpp"

#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

// The first match counts. Empty slots, and Oclgrind's that point back at the loader, need no row,
// because TableReader detects them.
constexpr Quirks known[] = {
    // Both state a 1.x version, and implement most later calls.
    {"Clover", "Mesa 2", 149, ""},
    {"Oclgrind", "Oclgrind 2", 149, ""},
    // clEnqueueWaitForEvents fails an assertion, and the other functions call exit().
    {"Portable Computing Language", "PoCL 3.", 0,
     "clEnqueueWaitForEvents clCreateFromGLBuffer clCreateFromGLRenderbuffer clGetGLObjectInfo "
     "clGetGLTextureInfo clSetProgramSpecializationConstant"},
    {"Portable Computing Language", "", 0, "clEnqueueWaitForEvents"},
};

}  // namespace

Quirks quirks_of(std::string_view platform, std::string_view version) {
    for (const Quirks& quirks : known) {
        if (platform == quirks.platform && text::contains(version, quirks.version)) return quirks;
    }
    return {};
}

}  // namespace anycl::dispatch
