#include "algorithms/lapack/lapack_library.hpp"

#include <vector>

#include <anycl/error.hpp>

#include "os/system.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

/// OpenBLAS comes first, since the other name may stand for the much slower reference library.
std::vector<const char*> lapack_libraries() {
    switch (os::this_system) {
        case os::System::gnu_linux:
            return {"libopenblas.so.0", "liblapack.so.3", "libflexiblas.so.3"};
        case os::System::windows: return {"libopenblas.dll", "openblas.dll", "liblapack.dll"};
        // Every Mac has Accelerate.
        case os::System::macos:
            return {"libopenblas.0.dylib",
                    "/System/Library/Frameworks/Accelerate.framework/Accelerate"};
    }
    return {};
}

}  // namespace

std::optional<LapackLibrary> LapackLibrary::open() {
    for (const char* name : lapack_libraries()) {
        const auto library = os::Library::open(name);
        // OpenBLAS can be built without LAPACK.
        if (library && library.value.symbol("dgesdd_")) return LapackLibrary(library.value);
    }
    return std::nullopt;
}

void* LapackLibrary::address_of(const std::string& routine) const {
    if (void* address = library_.symbol((routine + '_').c_str())) return address;
    throw Error("Array", CL_INVALID_OPERATION, text::concat("the host's LAPACK lacks ", routine));
}

void LapackLibrary::require_valid_arguments(const std::string& routine, int info) {
    if (info >= 0) return;
    throw Error("Array", CL_INVALID_OPERATION,
                text::concat("the host's LAPACK refused argument ", -info, " of ", routine));
}

}  // namespace anycl::engine
