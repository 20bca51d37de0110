#include "compiler_log/hints.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::compiler_log {
namespace {

struct Hint {
    /// Patterns, separated by |. Each is lower-case pieces, separated by *, that must occur in
    /// order.
    std::string_view patterns;
    std::string_view advice;
};

/// The first hint that matches is given.
constexpr Hint hints[] = {
    {"unknown target cpu",
     "the driver's LLVM is older than this processor, and builds no kernel at all: use a newer "
     "build of the driver, such as the one that anycl doctor names, or pip install "
     "intel-opencl-rt intel-cmplr-lib-rt"},
    {"fp64|double precision|double type is not supported|type 'double*requires|"
     "'double*not supported|unknown type name 'double|identifier \"double",
     "double precision is optional: use float, or test for cl_khr_fp64 with #ifdef and enable it "
     "with #pragma OPENCL EXTENSION cl_khr_fp64 : enable"},
    {"fp16|half' is not allowed|unknown type name 'half",
     "arithmetic on half needs #pragma OPENCL EXTENSION cl_khr_fp16 : enable, and a device that "
     "has it; vload_half and vstore_half work everywhere"},
    {"changes address space|generic address space|generic_address_space|'__generic|'generic'|"
     "'to_global'|'to_local'|'to_private'",
     "a pointer without an address space is generic in OpenCL C 2.0, and private before it and on "
     "many 3.0 devices: write global, local, constant or private on each pointer"},
    {"sub_group|subgroup",
     "sub-groups are optional: test for cl_khr_subgroups or __opencl_c_subgroups with #ifdef, and "
     "fall back on local memory"},
    {"cl-std|opencl c version|opencl version|requires opencl|'work_group_|'atomic_fetch_|"
     "'atomic_load|'atomic_store|'atomic_int'|'atomic_uint'|'memory_order|'memory_scope|"
     "_linear_id'|'enqueue_kernel'|'get_enqueued_local_size'|'ctz'|'pipe'|'read_write'",
     "language versions differ: a device compiles OpenCL C 1.2 at most, unless -cl-std=CL2.0 or "
     "CL3.0 asks for more and it has that version and feature; anycl info lists them"},
    {"scope variable*constant address space|global variable*constant",
     "a variable outside functions must be constant, unless the device has OpenCL C 2.0 or "
     "__opencl_c_program_scope_global_variables"},
    {"undeclared*'printf'|implicit declaration*'printf'|undeclared*'popcount'",
     "this function comes with OpenCL C 1.2; test __OPENCL_C_VERSION__ >= 120 with #if"},
    {"'amd_|'intel_|'arm_|'qcom_|\"amd_|in asm|inline asm",
     "this belongs to one vendor: test for its extension with #ifdef, and give the others plain "
     "OpenCL C"},
    {"unsupported opencl extension|unknown opencl extension|requires*extension|'atom_",
     "the extension is optional: test for it with #ifdef, and enable it with #pragma OPENCL "
     "EXTENSION; anycl info lists each device's"},
    {"call to*is ambiguous|more than one instance of overloaded",
     "compilers differ in the overloads that they have: give all arguments one type, as in "
     "pow(x, 2.0f)"},
    {"variable length array",
     "an array's size must be a constant: define it with -D, or pass local memory as an argument"},
    {"too much shared data|local memory*exceed|too much local",
     "the kernel needs more local memory than the device has; see CL_DEVICE_LOCAL_MEM_SIZE"},
    {"cannot find symbol|unresolved extern|undefined reference|undefined*symbol",
     "a function is called but has no body; one that is only `inline` may get none, so write "
     "`static inline`"},
    {"file not found|cannot open source file|could not open source file",
     "name the header's folder with -I"},
    {"byte order mark", "save the header as UTF-8"},
};

constexpr std::string_view scalar_to_vector =
    "OpenCL C widens a scalar to a vector, but some compilers do not: write the cast, as in "
    "(uint2)(x)";
constexpr std::string_view vector_to_vector =
    "vectors never convert by themselves: use convert_TYPE() for the values, or as_TYPE() for the "
    "bits";

bool has_pattern(std::string_view message, const std::string& pattern) {
    for (const auto& piece : text::split(pattern, "*")) {
        const auto at = message.find(piece);
        if (at == std::string_view::npos) return false;
        message.remove_prefix(at + piece.size());
    }
    return true;
}

bool has_any_pattern(std::string_view message, std::string_view patterns) {
    return std::ranges::any_of(text::split(patterns, "|"), [message](const auto& pattern) {
        return has_pattern(message, pattern);
    });
}

/// Compilers word a failed conversion in many ways, but all name the two types.
std::string_view conversion_hint(std::string_view message) {
    if (!has_any_pattern(message, "assign|initializ|conver|incompatible") ||
        message.find_first_of("*[") != std::string_view::npos)
        return {};
    int scalars = 0;
    int vectors = 0;
    for (const auto& word : text::split(message, " '\"(),")) {
        const auto base = word.substr(0, word.find_first_of("123468"));
        if (text::has_word("char uchar short ushort int uint long ulong half float double", base))
            ++(base == word ? scalars : vectors);
    }
    if (vectors > 1 || text::contains(message, "between vector values")) return vector_to_vector;
    if (has_any_pattern(message, "assigning to*from*vector of|initializing*with*vector of") &&
        !has_any_pattern(message, "vector of*from|vector of*with")) {
        return {};  // A vector given to a scalar, which no compiler takes.
    }
    return scalars > 0 && (vectors == 1 || text::contains(message, "vector")) ? scalar_to_vector
                                                                              : "";
}

}  // namespace

std::string_view hint_for(std::string_view message) {
    // A compiler's guess at a misspelt name says nothing about the fault.
    const auto lower = text::lower(message.substr(0, message.find("; did you mean")));
    for (const auto& [patterns, advice] : hints) {
        if (has_any_pattern(lower, patterns)) return advice;
    }
    return conversion_hint(lower);
}

std::string_view hint_for_column(std::string_view line, std::size_t column) {
    // No-break and zero-width spaces, curly quotes, dashes and the minus sign.
    constexpr std::string_view lookalikes = "\u00a0|\u202f|\u200b|\ufeff|\u3000|‘|’|“|”|–|—|−";
    if (column == 0 || column > line.size()) return {};
    for (const auto& character : text::split(lookalikes, "|")) {
        if (line.substr(column - 1).starts_with(character))
            return "the character here only looks like a space, quote or minus, as happens in text "
                   "from a web page or a word processor: type it again";
    }
    return {};
}

std::string_view hint_for_empty_log(std::string_view options) {
    if (text::contains(options, "-cl-std=")) {
        return "some drivers leave the log empty for a language version that they lack: try "
               "without -cl-std";
    }
    return "an empty log often means an option that the driver does not know, double precision on "
           "a device without it, or a broken compiler, which anycl doctor would find";
}

}  // namespace anycl::compiler_log
