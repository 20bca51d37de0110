#include "api/functions.hpp"

#include <CL/cl_icd.h>
#include <gmock/gmock.h>

namespace anycl::api {
namespace {

TEST(Functions, SlotsLieWhereTheKhronosHeaderPutsThem) {
    struct Khronos : cl_icd_dispatch {
        // Hides the member of newer headers, and supplies it for older ones.
        void* clGetKernelSuggestedLocalWorkSize;
    };
    const Khronos table{};
    std::vector<const void*> members;
#define ANYCL_FUNCTION(name, ...) members.push_back(&table.name);
#define ANYCL_DIRECT3D(name) members.push_back(&table.name);
#include "api/functions.def"

    ASSERT_EQ(members.size(), 150);
    for (std::size_t slot = 0; slot < 149; ++slot) {
        EXPECT_EQ(members[slot], reinterpret_cast<void* const*>(&table) + slot)
            << functions[slot].name;
    }
}

TEST(Functions, EachVersionGuaranteesItsCore) {
    EXPECT_EQ(guaranteed_slots({1, 0}), 66);
    EXPECT_EQ(guaranteed_slots({1, 1}), 89);
    EXPECT_EQ(guaranteed_slots({1, 2}), 108);
    EXPECT_EQ(guaranteed_slots({2, 0}), 136);
    EXPECT_EQ(guaranteed_slots({3, 0}), 149);
    EXPECT_EQ(guaranteed_slots({9, 9}), 150);
}

TEST(Version, IsFoundInDriversStrings) {
    EXPECT_EQ(Version::parse("OpenCL 1.1 Mesa 22.3.6"), (Version{1, 1}));
    EXPECT_EQ(Version::parse("OpenCL C 1.2 "), (Version{1, 2}));
    EXPECT_EQ(Version::parse("OpenCL 3.0(Oclgrind)"), (Version{3, 0}));
    EXPECT_FALSE(Version::parse("OpenCL"));
}

}  // namespace
}  // namespace anycl::api
