#include "algorithms/lapack/host_lapack.hpp"

#include <anycl/array/reductions.hpp>

#include "algorithms/lapack/lapack_factorisations.hpp"
#include "algorithms/lapack/lapack_spectra.hpp"
#include "os/system.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

class SystemLapack final : public HostLapack {
    /// Calls `work` with the real or the complex routines, as the matrices need.
    template <template <typename> typename Routines, typename Work>
    auto with(const Array& matrices, const Work& work) const {
        return matrices.dtype().kind() == DType::Kind::complex
                   ? work(Routines<std::complex<double>>{library_})
                   : work(Routines<double>{library_});
    }

public:
    explicit SystemLapack(LapackLibrary library) : library_(library) {}

    Array solve(const Array& a, const Array& sides) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.solve(a, sides); });
    }
    Array inv(const Array& a) const override {
        return solve(a, identities(a, rows_of(a), rows_of(a)));
    }
    Array det(const Array& a) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.det(a); });
    }
    linalg::SignAndLogarithm slogdet(const Array& a) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.slogdet(a); });
    }
    Array cholesky(const Array& a) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.cholesky(a); });
    }
    linalg::Qr qr(const Array& a, linalg::QrMode mode) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.qr(a, mode); });
    }
    linalg::RawQr qr_raw(const Array& a) const override {
        return with<LapackFactorisations>(a, [&](auto typed) { return typed.qr_raw(a); });
    }
    linalg::Svd svd(const Array& a, bool vectors, bool full_matrices) const override {
        return with<LapackSpectra>(
            a, [&](auto typed) { return typed.svd(a, vectors, full_matrices); });
    }
    linalg::Eigensystem eigh(const Array& a, bool vectors, bool upper) const override {
        return with<LapackSpectra>(a, [&](auto typed) { return typed.eigh(a, vectors, upper); });
    }
    linalg::Eigensystem eig(const Array& a, bool vectors) const override {
        return with<LapackSpectra>(a, [&](auto typed) { return typed.eig(a, vectors); });
    }
    linalg::LeastSquares lstsq(const Array& a, const Array& sides, double rcond) const override {
        return with<LapackSpectra>(a, [&](auto typed) { return typed.lstsq(a, sides, rcond); });
    }

private:
    LapackLibrary library_;
};

const HostLapack* find_system_lapack() {
    static const std::optional<LapackLibrary> library = LapackLibrary::open();
    if (!library) return nullptr;
    static const SystemLapack lapack(*library);
    return &lapack;
}

}  // namespace

Array squares_of_columns(const Array& matrix) {
    return sum_of_products(matrix, matrix, {.axes = 0}, true).real().contiguous();
}

const HostLapack* find_host_lapack() {
    return lapack_of_binding ? *lapack_of_binding : find_system_lapack();
}

const HostLapack& host_lapack_for(const char* function) {
    if (const HostLapack* lapack = find_host_lapack()) return *lapack;
    const char* remedy = os::is_windows()
                             ? "put OpenBLAS's libopenblas.dll beside the program"
                             : "install OpenBLAS, which is libopenblas0 on Debian and Ubuntu, and "
                               "openblas on Fedora and Arch";
    throw Error("Array", CL_INVALID_OPERATION,
                text::concat(function, " needs LAPACK on the host, and none was found; ", remedy));
}

}  // namespace anycl::engine
