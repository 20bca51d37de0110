#include "algorithms/lapack/lapack_library.hpp"

#include <array>

#include <anycl/error.hpp>

#include "os/system.hpp"
#include "text/strings.hpp"

namespace anycl::engine {

std::optional<LapackLibrary> LapackLibrary::open() {
    // OpenBLAS comes first, since the other name may stand for the much slower reference library.
    const std::array names =
        os::is_windows() ? std::array{"libopenblas.dll", "openblas.dll", "liblapack.dll"}
                         : std::array{"libopenblas.so.0", "liblapack.so.3", "libflexiblas.so.3"};
    for (const char* name : names) {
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
