// Loads the system's LAPACK at run time, so that nothing links it, and calls its Fortran routines.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "os/library.hpp"

namespace anycl::engine {

template <typename Number>
inline constexpr bool is_complex_number = std::is_same_v<Number, std::complex<double>>;

/// In a call, this stands for two arguments: an array and its length. LAPACK's routines compute
/// the length that they need if they are given -1.
template <typename Element>
struct Workspace {
    std::vector<Element> elements = std::vector<Element>(1);
    int length = -1;

    void fit() {
        length = std::max(static_cast<int>(std::real(elements[0])), 1);
        elements.resize(static_cast<std::size_t>(length));
    }
};

class LapackLibrary {
public:
    /// Returns nothing unless one of the usual libraries loads. Their integers have 32 bits.
    static std::optional<LapackLibrary> open();

    /// Calls the routine for double or complex double, whose `name` lacks that first letter. It
    /// returns the routine's last argument, `info`, unless that reports an invalid argument.
    template <typename Number, typename... Arguments>
    int call(const char* name, Arguments&&... arguments) const {
        int info = 0;
        const std::string routine = (is_complex_number<Number> ? "z" : "d") + std::string(name);
        std::apply(
            [&](auto... words) {
                reinterpret_cast<void (*)(decltype(words)...)>(address_of(routine))(words...);
            },
            std::tuple_cat(passed(arguments)..., std::tuple(&info),
                           length_if_letter(arguments)...));
        require_valid_arguments(routine, info);
        return info;
    }

    /// Calls a routine once for the lengths of its workspaces, and again with those.
    template <typename Number, typename... Arguments>
    int call_with_workspace(const char* name, Arguments&&... arguments) const {
        call<Number>(name, arguments...);
        (fit_if_workspace(arguments), ...);
        return call<Number>(name, arguments...);
    }

private:
    explicit LapackLibrary(os::Library library) : library_(library) {}

    /// Fortran takes each argument by its address.
    template <typename Argument>
    static auto passed(const Argument& argument) {
        using Address = std::tuple<const void*>;
        if constexpr (std::is_pointer_v<Argument>) {
            return Address(argument);
        } else if constexpr (requires { argument.elements; }) {
            return std::tuple<const void*, const void*>(argument.elements.data(), &argument.length);
        } else if constexpr (requires { argument.data(); }) {
            return Address(argument.data());
        } else {
            static_assert(std::is_same_v<Argument, int> || std::is_same_v<Argument, char> ||
                          std::is_same_v<Argument, double>);
            return Address(&argument);
        }
    }
    /// After all arguments, it takes the length of each that is a string.
    static std::tuple<std::size_t> length_if_letter(char) { return {1}; }
    static std::tuple<> length_if_letter(const auto&) { return {}; }
    template <typename Argument>
    static void fit_if_workspace(Argument& argument) {
        if constexpr (requires { argument.fit(); }) argument.fit();
    }

    void* address_of(const std::string& routine) const;
    static void require_valid_arguments(const std::string& routine, int info);

    os::Library library_;
};

}  // namespace anycl::engine
