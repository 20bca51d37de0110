#include "numpy_lapack.hpp"

#include <list>

#include "algorithms/lapack/host_lapack.hpp"
#include "array/memory/mapped_array.hpp"
#include "arrays.hpp"

namespace anycl::python {
namespace {

/// Whether the array can be mapped without a copy, and is large enough for that to gain.
bool is_worth_mapping(const Array& array) {
    constexpr std::int64_t min_bytes = 1 << 18;
    return array.nbytes() >= min_bytes && array.storage()->svm() == nullptr &&
           !engine::stream_of(array.placement()).traits().is_discrete;
}

/// Calls functions of numpy.linalg for some matrices, and brings their results to the same place.
class NumpyCall {
public:
    explicit NumpyCall(const Array& matrices) : matrices_(matrices) {}

    template <typename... Arguments>
    nb::object operator()(const char* function, const Arguments&... arguments) const {
        try {
            return numpy_.attr("linalg").attr(function)(on_host(matrices_), arguments...);
        } catch (const nb::python_error& error) {
            // The traceback's frames hold views of memory that is about to be unmapped.
            PyException_SetTraceback(error.value().ptr(), Py_None);
            PyErr_SetObject(error.type().ptr(), error.value().ptr());
        }
        throw nb::python_error();
    }

    /// Returns a NumPy array, which may be a read-only view that must not outlive this object.
    nb::object on_host(const Array& array) const {
        // Either order can be read without rearranging it first.
        const bool is_transposed =
            array.ndim() > 1 && !array.is_contiguous() && matrix_transpose(array).is_contiguous();
        if (is_transposed) return on_host(matrix_transpose(array)).attr("swapaxes")(-1, -2);
        if (is_worth_mapping(array)) {
            auto* data = reinterpret_cast<char*>(
                mapped_.emplace_back(array.contiguous(), engine::Access::read).memory().data());
            const nb::object bytes = nb::steal(
                PyMemoryView_FromMemory(data, static_cast<Py_ssize_t>(array.nbytes()), PyBUF_READ));
            if (!bytes) throw nb::python_error();
            return numpy_.attr("ndarray")(wrap(array.shape()), wrap(array.dtype()), bytes);
        }
        nb::object host = numpy_.attr("empty")(wrap(array.shape()), wrap(array.dtype()));
        array.read(HostView(host, true).memory());
        return host;
    }

    Array upload(nb::handle result) const {
        const nb::object host = numpy_.attr("ascontiguousarray")(result);
        Array array(matrices_.placement(), convert<Dims>(host.attr("shape")),
                    convert<DType>(host.attr("dtype")));
        array.write(HostView(host, false).bytes());
        return array;
    }

    /// Uploads the two results of a function, as the members of a struct.
    template <typename Pair>
    Pair upload_pair(const nb::object& results) const {
        return {upload(results[0]), upload(results[1])};
    }

private:
    const Array& matrices_;
    mutable std::list<engine::MappedArray> mapped_;
    nb::module_ numpy_ = nb::module_::import_("numpy");
};

class NumpyLapack final : public engine::HostLapack {
public:
    Array solve(const Array& matrices, const Array& sides) const override {
        const NumpyCall call(matrices);
        return call.upload(call("solve", call.on_host(sides)));
    }
    Array inv(const Array& matrices) const override { return apply("inv", matrices); }
    Array det(const Array& matrices) const override { return apply("det", matrices); }
    Array cholesky(const Array& matrices) const override { return apply("cholesky", matrices); }

    linalg::SignAndLogarithm slogdet(const Array& matrices) const override {
        const NumpyCall call(matrices);
        return call.upload_pair<linalg::SignAndLogarithm>(call("slogdet"));
    }

    linalg::Qr qr(const Array& matrices, linalg::QrMode mode) const override {
        const NumpyCall call(matrices);
        if (mode == linalg::QrMode::r) return {{}, call.upload(call("qr", nb::str("r")))};
        const nb::str name(mode == linalg::QrMode::complete ? "complete" : "reduced");
        return call.upload_pair<linalg::Qr>(call("qr", name));
    }

    linalg::RawQr qr_raw(const Array& matrices) const override {
        const NumpyCall call(matrices);
        return call.upload_pair<linalg::RawQr>(call("qr", nb::str("raw")));
    }

    linalg::Svd svd(const Array& matrices, bool computes_vectors,
                    bool full_matrices) const override {
        const NumpyCall call(matrices);
        const nb::object results = call("svd", full_matrices, computes_vectors);
        if (!computes_vectors) return {{}, call.upload(results), {}};
        return {call.upload(results[0]), call.upload(results[1]), call.upload(results[2])};
    }

    linalg::Eigensystem eigh(const Array& matrices, bool computes_vectors,
                             bool upper) const override {
        const NumpyCall call(matrices);
        const nb::str triangle(upper ? "U" : "L");
        if (!computes_vectors) return {call.upload(call("eigvalsh", triangle)), {}};
        return call.upload_pair<linalg::Eigensystem>(call("eigh", triangle));
    }

    linalg::Eigensystem eig(const Array& matrices, bool computes_vectors) const override {
        if (!computes_vectors) return {apply("eigvals", matrices), {}};
        const NumpyCall call(matrices);
        return call.upload_pair<linalg::Eigensystem>(call("eig"));
    }

    linalg::LeastSquares lstsq(const Array& matrix, const Array& sides,
                               double rcond) const override {
        const NumpyCall call(matrix);
        const nb::object results = call("lstsq", call.on_host(sides), rcond);
        return {call.upload(results[0]), call.upload(results[1]),
                nb::cast<std::int64_t>(nb::int_(results[2])), call.upload(results[3])};
    }

private:
    static Array apply(const char* function, const Array& matrices) {
        const NumpyCall call(matrices);
        return call.upload(call(function));
    }
};

}  // namespace

void supply_numpy_lapack() {
    // It is never destroyed, because daemon threads may outlive the module.
    engine::lapack_of_binding = new NumpyLapack;
}

}  // namespace anycl::python
