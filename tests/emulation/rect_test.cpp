#include <cstdint>
#include <numeric>
#include <set>

#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

constexpr std::size_t buffer_size = 512;
/// This size holds any box that `Side::random` makes.
constexpr std::size_t host_size = 4096;

struct Side {
    Extent origin{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;

    /// Some of the results have a pitch that is too small, or is not a multiple of the row pitch.
    static Side random(Random& random, Extent region) {
        Side side{{random.between(0, 9), random.between(0, 3), random.between(0, 2)}};
        if (!random.one_in(3)) side.row_pitch = region[0] + random.between(0, 6) - random.one_in(9);
        const std::size_t row = side.row_pitch ? side.row_pitch : region[0];
        if (random.one_in(2)) {
            side.slice_pitch =
                row * (region[1] + random.between(0, 2) - random.one_in(9)) + random.one_in(12);
        }
        return side;
    }

    std::set<std::size_t> bytes(Extent region) const {
        const std::size_t row = row_pitch ? row_pitch : region[0];
        const std::size_t slice = slice_pitch ? slice_pitch : row * region[1];
        std::set<std::size_t> offsets;
        for (std::size_t i = 0; i < region[0] * region[1] * region[2]; ++i) {
            offsets.insert(origin[0] + i % region[0] +
                           (origin[1] + i / region[0] % region[1]) * row +
                           (origin[2] + i / region[0] / region[1]) * slice);
        }
        return offsets;
    }
};

enum class Direction { read, write, copy };

struct Request {
    Direction direction;
    Extent region;
    Side first;
    Side second;
    cl_bool blocking = CL_TRUE;

    std::string text() const {
        return testing::PrintToString(std::tuple(static_cast<int>(direction), region, first.origin,
                                                 first.row_pitch, first.slice_pitch, second.origin,
                                                 second.row_pitch, second.slice_pitch));
    }

    cl_int send(const Rig& rig, cl_mem buffer, cl_mem other, void* host, cl_event* event = nullptr,
                cl_event after = nullptr) const {
        const auto with = [&](auto enqueue, auto second_argument, auto... pointer) {
            return enqueue(rig.queue, buffer, second_argument, first.origin.data(),
                           second.origin.data(), region.data(), first.row_pitch, first.slice_pitch,
                           second.row_pitch, second.slice_pitch, pointer..., after ? 1 : 0,
                           after ? &after : nullptr, event);
        };
        if (direction == Direction::copy) return with(cl.clEnqueueCopyBufferRect, other);
        return direction == Direction::read ? with(cl.clEnqueueReadBufferRect, blocking, host)
                                            : with(cl.clEnqueueWriteBufferRect, blocking, host);
    }
};

/// Returns all that a program can see of a request: its code, its event's type, and all memory.
auto outcome(Rig& rig, const Request& request, const Bytes& contents, Bytes host) {
    cl_mem buffer = rig.buffer(contents);
    cl_mem other = rig.buffer(Bytes(buffer_size, 7));
    cl_event event = nullptr;
    const cl_int code = request.send(rig, buffer, other, host.data(), &event);
    const bool returns_early = request.direction == Direction::copy || !request.blocking;
    if (rig.keep(event) && returns_early) cl.clWaitForEvents(1, &event);
    const Bytes host_when_done = host;
    return std::tuple(code, event ? command_type(event) : 0, host_when_done, rig.read(buffer),
                      rig.read(other));
}

TEST(RectCopies, MatchTheNativeOnesOnRandomArguments) {
    Random random;
    for (const bool out_of_order : {false, true}) {
        Rig old("1.0", out_of_order);
        Rig native("pocl", out_of_order);
        ASSERT_EQ(old.support("clEnqueueCopyBufferRect"), Kind::emulated);
        std::set<cl_int> codes;
        for (int round = 0; round < 600; ++round) {
            const Extent region{random.between(1, 12), random.between(1, 5), random.between(1, 3)};
            const Request request{Direction(round % 3), region, Side::random(random, region),
                                  Side::random(random, region), random.one_in(2)};
            const Bytes contents = random.bytes(buffer_size);
            const Bytes host = random.bytes(host_size);
            const auto expected = outcome(native, request, contents, host);
            ASSERT_EQ(outcome(old, request, contents, host), expected) << request.text();
            codes.insert(std::get<0>(expected));
        }
        EXPECT_THAT(codes, testing::UnorderedElementsAre(CL_SUCCESS, CL_INVALID_VALUE));
    }
}

TEST(RectCopies, WithinABufferFailExactlyWhenAByteIsShared) {
    Random random;
    Rig rig("1.0");
    std::set<bool> seen;
    for (int round = 0; round < 300; ++round) {
        const Extent region{random.between(1, 6), random.between(1, 4), random.between(1, 2)};
        const auto side = [&] {
            return Side{
                {random.between(0, 12), random.between(0, 5), random.between(0, 1)}, 10, 60};
        };
        const Request request{Direction::copy, region, side(), side()};
        const auto from = request.first.bytes(region);
        const auto to = request.second.bytes(region);
        const bool shares = std::ranges::any_of(from, [&](auto byte) { return to.contains(byte); });
        seen.insert(shares);

        Bytes expected = random.bytes(buffer_size);
        cl_mem buffer = rig.buffer(expected);
        ASSERT_EQ(request.send(rig, buffer, buffer, nullptr),
                  shares ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
        for (auto source = from.begin(), target = to.begin(); !shares && source != from.end();) {
            expected[*target++] = expected[*source++];
        }
        ASSERT_EQ(rig.read(buffer), expected) << "round " << round;
    }
    EXPECT_EQ(seen.size(), 2);
}

TEST(RectCopies, SeeOverlapBetweenSubBuffers) {
    Rig rig("patchy");
    cl_mem parent = rig.buffer(Bytes(4096));
    const cl_buffer_region tail{1024, 3072};
    cl_mem child =
        rig.keep(cl.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &tail, nullptr));
    const Side rows{{}, 1024};
    const Side beside{{8, 0, 0}, 1024};
    EXPECT_EQ((Request{Direction::copy, {8, 2, 1}, rows, rows}.send(rig, parent, child, nullptr)),
              CL_MEM_COPY_OVERLAP);
    EXPECT_OK(
        (Request{Direction::copy, {8, 2, 1}, rows, beside}.send(rig, parent, child, nullptr)));
}

TEST(RectCopies, RejectEmptyRegionsAndSizesThatWrapAround) {
    Rig rig("1.0");
    cl_mem buffer = rig.buffer(Bytes(buffer_size));
    cl_mem other = rig.buffer(Bytes(buffer_size));
    Bytes host(host_size);
    constexpr std::size_t half = SIZE_MAX / 2 + 1;
    for (const auto direction : {Direction::read, Direction::write, Direction::copy}) {
        // PoCL accepts an empty copy, which the specification does not.
        for (const Extent region : {Extent{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}) {
            EXPECT_EQ((Request{direction, region}.send(rig, buffer, other, host.data())),
                      CL_INVALID_VALUE);
        }
        for (const Side& side : {Side{{SIZE_MAX, 0, 0}}, Side{{0, half, 0}}, Side{{0, 0, half}},
                                 Side{{}, half}, Side{{}, 4, half}}) {
            EXPECT_EQ(
                (Request{direction, {4, 3, 3}, side, {}}.send(rig, buffer, other, host.data())),
                CL_INVALID_VALUE);
            EXPECT_EQ(
                (Request{direction, {4, 3, 3}, {}, side}.send(rig, buffer, other, host.data())),
                CL_INVALID_VALUE);
        }
    }
}

TEST(RectCopies, CheckTheirObjects) {
    Rig rig("patchy");
    Rig stranger("pocl");
    Bytes host(host_size);
    const Request read{Direction::read, {4, 1, 1}};
    cl_mem image = rig.image({CL_RGBA, CL_UNORM_INT8}, {2, 2, 1}, Bytes(16));
    EXPECT_EQ(read.send(rig, nullptr, nullptr, host.data()), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(read.send(rig, image, nullptr, host.data()), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(read.send(rig, stranger.buffer(host), nullptr, host.data()), CL_INVALID_CONTEXT);
    EXPECT_EQ(read.send(rig, rig.buffer(host), nullptr, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(read.send(rig, rig.buffer(host, CL_MEM_HOST_WRITE_ONLY), nullptr, host.data()),
              CL_INVALID_OPERATION);
}

TEST(RectCopies, HoldEveryRowBackForTheWaitList) {
    Rig rig("patchy", true);
    Bytes source(64);
    std::iota(source.begin(), source.end(), 1);
    cl_mem buffer = rig.buffer(source);
    cl_event gate = rig.user_event();
    cl_event done = nullptr;
    Bytes host(4);
    const Request column{Direction::read, {1, 4, 1}, {{}, 16}, {}, CL_FALSE};
    ASSERT_OK(column.send(rig, buffer, nullptr, host.data(), &done, gate));
    ASSERT_OK(cl.clFlush(rig.queue));
    EXPECT_GT(status(rig.keep(done)), CL_COMPLETE);
    EXPECT_EQ(host, Bytes(4));
    ASSERT_OK(cl.clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_OK(cl.clWaitForEvents(1, &done));
    EXPECT_EQ(host, (Bytes{1, 17, 33, 49}));
}

}  // namespace
}  // namespace anycl::test
