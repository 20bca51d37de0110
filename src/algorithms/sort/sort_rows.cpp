#include "algorithms/sort/sort_rows.hpp"

#include <algorithm>
#include <bit>

#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>

#include "algorithms/sort/programs.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl::engine {
namespace {

/// This mirrors anycl_pass in keys.cl.
struct SortPass {
    std::int64_t rows = 1;
    std::int64_t length = 0;
    std::int64_t chunks = 1;
    std::int64_t chunk = 0;
    std::int64_t first_key = 0;
    std::int64_t first_value = -1;
    std::uint64_t mask = 0;
    std::int64_t shift = 0;
};

struct Pairs {
    Array keys;
    Array values;
};

/// A tile status in sweep.cl has 30 bits for a position.
constexpr std::int64_t max_sweep_length = (1 << 30) - 1;
/// A work-group counts its chunk in 32 bits.
constexpr std::int64_t max_chunk_size = 1 << 30;

class Sorter {
public:
    Sorter(const SortArgs& args, const Tuning& tuning)
        : placement_(args.sorted_keys.placement()),
          stream_(stream_of(placement_)),
          tuning_(tuning),
          from_{args.keys, args.values},
          result_{args.sorted_keys, args.sorted_values},
          key_bits_(std::clamp<std::int64_t>(args.key_bits, 0, 8 * from_.keys.dtype().size())) {
        pass_.length = from_.keys.shape().back();
        pass_.rows = from_.keys.size() / pass_.length;
        pass_.mask = key_bits_ == 0 ? 0 : ~std::uint64_t{0} >> (64 - key_bits_);
    }

    void run() {
        const SortProgram program =
            sort_program(stream_.device_state(), tuning_, method(), types());
        if (program.method == SortMethod::network) {
            by_network(*program.compiled);
        } else if (program.method == SortMethod::rows_cpu) {
            by_rows(*program.compiled);
        } else {
            by_digits(program);
        }
    }

private:
    SortTypes types() const {
        const DType key = from_.keys.dtype();
        return {key == DType::boolean ? DType::uint8 : key,
                result_.values.storage() ? result_.values.dtype().size() : 0,
                pass_.length >= std::int64_t{1} << 31};
    }

    SortMethod method() const {
        const DeviceTraits& traits = stream_.traits();
        if (!traits.uses_gpu_kernels)
            return pass_.length <= tuning_.sort_row ? SortMethod::rows_cpu : SortMethod::radix_cpu;
        if (pass_.length <= tuning_.sort_network &&
            network_slots() * (from_.keys.dtype().size() + 2) < traits.local_memory)
            return SortMethod::network;
        return tuning_.sort_uses_onesweep && pass_.rows == 1 && pass_.length <= max_sweep_length
                   ? SortMethod::sweep
                   : SortMethod::radix_gpu;
    }

    std::int64_t network_width() const {
        return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(pass_.length)));
    }

    /// Short rows share a work-group.
    std::int64_t network_slots() const { return std::max(network_width(), 2 * tuning_.group); }

    Pairs spare(std::int64_t count) const {
        const auto like = [&](const Array& array) {
            return array.storage() ? scratch(placement_, count, array.dtype()) : Array();
        };
        return {like(result_.keys), like(result_.values)};
    }

    /// Makes `pairs` the input. A non-contiguous array is copied, into `workspace` if one is given.
    void read_from(const Pairs& pairs, const Pairs& workspace = {}) {
        const auto packed = [&](const Array& array, const Array& given) {
            if (!array.storage() || array.is_contiguous()) return array;
            Array copy = given.storage() ? given : scratch(placement_, array.size(), array.dtype());
            copy.reshape(array.shape()).assign(array);
            return copy;
        };
        from_ = {packed(pairs.keys, workspace.keys), packed(pairs.values, workspace.values)};
        pass_.first_key = from_.keys.offset() / from_.keys.dtype().size();
        if (from_.values.storage())
            pass_.first_value = from_.values.offset() / from_.values.dtype().size();
    }

    template <typename... Rest>
    void move_to(const Pairs& to, const Kernel& kernel, std::int64_t groups, std::int64_t group,
                 const Rest&... rest) const {
        launch(stream_, kernel, groups, group,
               {pass_, reading(from_.keys), writing(to.keys), reading(from_.values),
                writing(to.values), rest...});
    }

    void by_network(const CompiledProgram& compiled) {
        read_from(from_);
        const std::int64_t width = network_width();
        const std::int64_t count = network_slots();
        const auto slots = static_cast<std::size_t>(count);
        move_to(result_, compiled.kernels[0], divide_up(pass_.rows, count / width),
                std::min(count / 2, compiled.max_group_size),
                std::countr_zero(static_cast<std::uint64_t>(width)), static_cast<cl_uint>(count),
                LocalMemory{slots * static_cast<std::size_t>(from_.keys.dtype().size())},
                local_memory<cl_ushort>(slots));
    }

    void by_rows(const CompiledProgram& compiled) {
        read_from(from_);
        // Sorting a key takes several times as long as the simple element that chunk_count()
        // assumes.
        const std::int64_t cost = std::max<std::int64_t>(8, tuning_.min_cost);
        const std::int64_t chunks =
            std::min(pass_.rows, chunk_count(stream_.traits(), cost * pass_.rows * pass_.length));
        const Pairs workspace = spare(chunks * pass_.length);
        move_to(result_, compiled.kernels[0], chunks, 1, writing(workspace.keys),
                writing(workspace.values));
    }

    void split_into_chunks(const SortProgram& program) {
        const DeviceTraits& traits = stream_.traits();
        std::int64_t wanted = traits.compute_units * tuning_.sort_groups;
        if (program.method == SortMethod::radix_cpu)
            wanted = chunk_count(traits, pass_.rows * pass_.length);
        const std::int64_t chunks =
            std::max(divide_up(wanted, pass_.rows), divide_up(pass_.length, max_chunk_size));
        pass_.chunk = divide_up(pass_.length, chunks * program.tile()) * program.tile();
        pass_.chunks = divide_up(pass_.length, pass_.chunk);
    }

    /// Allocates the `tile_status` of sweep.cl, and fills in where each digit starts in each pass.
    Array new_tile_status(const SortProgram& program, std::int64_t tiles) const {
        const std::int64_t digits = divide_up(8 * from_.keys.dtype().size(), program.bits);
        Array tile_status = scratch(placement_, (digits + tiles) * program.bins(), DType::uint32);
        tile_status.assign(0);
        const auto& kernels = program.compiled->kernels;
        launch(stream_, kernels[0], pass_.chunks, program.group,
               {pass_, reading(from_.keys), writing(tile_status)});
        launch(stream_, kernels[1], digits, program.group, {std::int64_t{1}, writing(tile_status)});
        return tile_status;
    }

    /// Turns each chunk's count of each digit into the position of its first such key.
    void counts_to_starts(const SortProgram& program, const Array& table) const {
        if (pass_.chunks * program.bins() < tuning_.max_loop_iterations / 2) {
            launch(stream_, program.compiled->kernels[1], pass_.rows, program.group,
                   {pass_.chunks, writing(table)});
            return;
        }
        // The kernel above would exceed this device's loop limit.
        const Array counts =
            table.reshape({pass_.rows, pass_.chunks, program.bins()}).transpose({0, 2, 1});
        const Array ends = cumsum(counts.reshape({pass_.rows, -1}), 1, table.dtype());
        counts.assign(ends.reshape(counts.shape()) - counts);
    }

    /// Runs an LSD radix sort, whose passes alternate between a spare copy and the result.
    void by_digits(const SortProgram& program) {
        const std::int64_t passes = std::max<std::int64_t>(divide_up(key_bits_, program.bits), 1);
        const Pairs sides[] = {result_, passes > 1 ? spare(result_.keys.size()) : Pairs{}};
        read_from(from_, sides[passes % 2]);
        split_into_chunks(program);

        const bool is_onesweep = program.method == SortMethod::sweep;
        const std::int64_t groups =
            is_onesweep ? divide_up(pass_.length, program.tile()) : pass_.rows * pass_.chunks;
        const Array table = is_onesweep ? new_tile_status(program, groups)
                                        : scratch(placement_, groups * program.bins(),
                                                  types().is_wide ? DType::uint64 : DType::uint32);
        const auto& kernels = program.compiled->kernels;
        for (std::int64_t left = passes - 1; left >= 0; --left) {
            if (!is_onesweep) {
                launch(stream_, kernels[0], groups, program.group,
                       {pass_, reading(from_.keys), writing(table)});
                counts_to_starts(program, table);
            }
            move_to(sides[left % 2], kernels[2], groups, program.group, writing(table));
            read_from(sides[left % 2]);
            pass_.shift += program.bits;
        }
    }

    const Placement& placement_;
    const Stream& stream_;
    const Tuning& tuning_;
    Pairs from_;
    Pairs result_;
    std::int64_t key_bits_;
    SortPass pass_;
};

}  // namespace

void sort_rows(const SortArgs& args) {
    sort_rows(args, stream_of(args.sorted_keys.placement()).traits().tuning);
}

void sort_rows(const SortArgs& args, const Tuning& tuning) {
    if (args.keys.size() > 0) Sorter(args, tuning).run();
}

Array permuted(const Array& values, const Array& positions) {
    const DType dtype = values.dtype();
    const KernelSpec& spec =
        built_in_spec(CacheKey("permute", dtype, positions.dtype()), [&](KernelSpec& made) {
            made.add(ParameterKind::address, Intent::in, "row", dtype)
                .value("stride", DType::int64);
            made.read("position", positions.dtype()).write("out", dtype).name = "anycl_permute";
            made.body(text::concat("out = *(global ", device_type(dtype),
                                   "*)(row + position * stride);"));
        });
    Array result(positions.placement(), positions.shape(), dtype);
    if (result.size() == 0) return result;
    const std::int64_t stride = values.strides().back();
    launch_elementwise(spec, result.placement(), result.shape(),
                       {values.slice({Ellipsis{}, Slice{0, 1}}), stride, positions, result});
    return result;
}

}  // namespace anycl::engine
