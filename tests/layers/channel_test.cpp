#include "layers/channel.hpp"

#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/scratch_folder.hpp"

namespace anycl::layers {
namespace {

struct Lines : Sink {
    void send(const Message& message) override {
        received.push_back(std::get<message::Logged>(message).line);
    }
    std::vector<std::string> received;
};

std::string only_file_in(const std::string& folder) {
    return os::join(folder, os::list_folder(folder).value.at(0));
}

TEST(Channel, CarriesManyTimesItsSizeInOrder) {
    const os::ScratchFolder folder;
    std::mt19937 random(1);
    std::vector<std::string> sent;
    while (sent.size() < 2000) sent.emplace_back(random() % 9000, static_cast<char>(random()));
    std::optional<ChannelWriter> writer(folder.path());
    ChannelReader reader(only_file_in(folder.path()));
    ASSERT_TRUE(reader.is_open());
    EXPECT_FALSE(reader.is_abandoned());

    std::thread writing([&] {
        for (const auto& line : sent) writer->send(message::Logged{line});
        writer.reset();
    });
    Lines lines;
    while (!reader.is_abandoned()) reader.drain(lines);
    writing.join();
    reader.drain(lines);
    EXPECT_TRUE(lines.received == sent);
    EXPECT_FALSE(reader.is_damaged());
    EXPECT_FALSE(reader.has_exited());
}

TEST(Channel, AWriterThatOutlivesTheCommandGoesOn) {
    const os::ScratchFolder folder;
    ChannelWriter writer(folder.path());
    ChannelReader reader(only_file_in(folder.path()));
    os::remove_file(only_file_in(folder.path()));
    for (int i = 0; i < 1000; ++i) writer.send(message::Logged{std::string(9000, 'x')});
    Lines lines;
    reader.drain(lines);
    EXPECT_GT(lines.received.size(), 0U);
    EXPECT_LT(lines.received.size(), 1000U);
}

TEST(Messages, OneThatIsCutShortIsRefused) {
    std::string whole;
    encode(message::Found{.summary = "past the end", .evidence = {{"here", 7}}, .offset = -4},
           whole);
    for (std::size_t length = 0; length < whole.size(); ++length) {
        auto part = std::string_view(whole).substr(0, length);
        EXPECT_FALSE(decode(part));
    }
    std::string_view bytes = whole;
    const auto found = std::get<message::Found>(decode(bytes).value());
    EXPECT_EQ(std::tuple(found.summary, found.evidence.at(0).place, found.offset, bytes.size()),
              std::tuple("past the end", 7U, -4, 0U));
}

}  // namespace
}  // namespace anycl::layers
