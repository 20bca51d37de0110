#include <random>

#include <gmock/gmock.h>

#include "compiler_log/hints.hpp"
#include "compiler_log/report.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::compiler_log {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string rendered(const std::vector<Build>& builds,
                     const std::string& source = "#define M q\n{\n    q = 1;\n") {
    return render(analyse(builds, "", [&](const std::string& file) {
        return file.empty() ? SourceFile{"k.cl", source} : SourceFile{file};
    }));
}

TEST(CompilerLog, TellsRoutineChatterFromARemark) {
    for (const std::string chatter :
         {"",
          "(): Warning: Function k is a kernel, so overriding noinline attribute. The function "
          "may be inlined when called.\n\n",
          "Compilation started\nCompilation done\nLinking started\nLinking done\n"
          "Device build started\nOptions used by backend compiler: -I x\nDevice build done\n"
          "remark: <unknown>:0:0: 35 instructions in function\n"
          "Kernel \"k\" was successfully vectorized (16)\nKernel \"j\" was not "
          "vectorized\nDone.\n"}) {
        EXPECT_TRUE(parse(chatter).is_only_boilerplate()) << chatter;
        EXPECT_FALSE(parse(chatter + "1:1:2: warning: careful\n").is_only_boilerplate());
        EXPECT_FALSE(parse(chatter + "something never seen before\n").is_only_boilerplate());
    }
}

TEST(CompilerLog, EachVendorsFormGivesTheSameDiagnostic) {
    const std::string excerpt = "\n    q = 1;\n    ^\n";
    for (const std::string& log : std::vector<std::string>{
             "error: /home/a b/kcache/tempfile_GNbev4.cl:3:5: no such q\n"
             "Device cpu failed to build the program\n",
             "input.cl:3:5: error: no such q\nError executing LLVM compilation action.\n",
             "<kernel>:3:5: error: no such q" + excerpt,
             ":3:5: error: no such q\r\n    q = 1;\r\n    ^\r\n",
             "/tmp/comgr-1a/input/CompileSource:3:5: error: no such q" + excerpt +
                 "1 error generated.\nError: Failed to compile source (from CL or HIP source to "
                 "LLVM IR).\n",
             "\"/tmp/OCL12T3.cl\", line 3: error: no such\n          q\n      q = 1;\n      ^\n\n"
             "1 error detected in the compilation of \"/tmp/OCL12T3.cl\".\n",
             R"(C:\Users\a\AppData\Local\Temp\OCL71T1.cl:3:5: error: no such q)",
             "Compilation started\n1:3:5: error: no such q\n    3 |     q = 1;\n      |     ^\n"
             "Compilation failed\n",
             "<program source>:3:5: error: no such q" + excerpt,
             "BC-src-code:3:5: error: no such q" + excerpt,
             "<source>:3:5: error: no such q" + excerpt +
                 "\nerror: Compiler frontend failed (error code 59)\n"}) {
        EXPECT_EQ(rendered({{"gpu", log, true}}),
                  "error: no such q\n --> k.cl:3:5\n  |\n3 |     q = 1;\n  |     ^\n  = on: gpu")
            << log;
    }
}

TEST(CompilerLog, DuplicatesFoldWithinALogAndAcrossDevices) {
    const std::string clang =
        "input.cl:3:5: warning: odd [-Wodd]\ninput.cl:1:11: note: expanded from macro 'M'\n";
    const std::string pocl = "warning: /c/tempfile_a.cl:3:5 <Spelling=/c/tempfile_a.cl:1:11>: odd";
    EXPECT_EQ(rendered({{"a", pocl}, {"b", ""}, {"c", clang + clang}}),
              "warning: odd\n --> k.cl:3:5\n  |\n3 |     q = 1;\n  |     ^\n"
              "  = note: k.cl:1:11: expanded from macro 'M'\n  = on: a; c");
}

TEST(CompilerLog, AHeaderIsNamedAndQuotedFromTheLogIfItIsGone) {
    EXPECT_THAT(rendered({{"a",
                           "In file included from <kernel>:2:\n"
                           "C:\\my dir\\h.h:10:2: fatal error: bad\n x y\n ^\n ;\n",
                           true}}),
                AllOf(HasSubstr("--> C:\\my dir\\h.h:10:2\n   |\n10 |  x y\n   |  ^"),
                      HasSubstr("suggests: ;"), HasSubstr("k.cl:2: included from here")));
}

TEST(CompilerLog, LinesOfPtxAreNotLinesOfTheSource) {
    const auto log = parse(
        "ptxas application ptx input, line 3; error   : Bad call\nptxas info    : Used 9 "
        "registers");
    ASSERT_EQ(log.messages.size(), 1U);
    EXPECT_EQ(log.messages[0].text, "ptxas: Bad call");
    EXPECT_EQ(log.messages[0].location.line, 0U);
    EXPECT_THAT(log.other_lines, ElementsAre("ptxas info    : Used 9 registers"));
}

TEST(CompilerLog, UnknownTextIsKeptAndSilenceIsExplained) {
    EXPECT_THAT(rendered({{"a", "the moon is wrong\nCompilation failed", true}}),
                HasSubstr("  | the moon is wrong\n  | Compilation failed"));
    EXPECT_THAT(rendered({{"a", " \n", true}}), HasSubstr("help: an empty log"));
    EXPECT_THAT(rendered({{"a", "\n", false}}), IsEmpty());
}

TEST(CompilerLog, TheCaretFollowsTabsWideLettersAndLongLines) {
    EXPECT_THAT(rendered({{"a", ":1:8: error: x"}}, "\té漢 q"),
                HasSubstr("1 |     é漢 q\n  |         ^"));
    const auto wide = rendered({{"a", ":1:5001: error: x"}}, std::string(5000, 'a') + "q");
    EXPECT_THAT(wide, HasSubstr("aq\n  | " + std::string(103, ' ') + '^'));
}

TEST(CompilerLog, NoLineIsShownWhereTheSourceRenumbersItself) {
    EXPECT_THAT(rendered({{"a", ":2:1: error: x"}}, "#line 1\nfirst\nsecond\n"),
                Not(HasSubstr("first")));
}

TEST(CompilerLog, PlacesAnErrorInItsPartWhereTheCompilerIgnoresLineDirectives) {
    const std::string source = "ours\n#line 1 \"<preamble>\"\n\noops k;\n#line 1 \"<anycl>\"\n";
    const std::string nvidia = "<kernel>:4:1: error: unknown type name 'oops'\noops k;\n^\n";
    EXPECT_THAT(rendered({{"a", nvidia}}, source),
                AllOf(HasSubstr("--> <preamble>:2:1"), HasSubstr("2 | oops k;")));
    EXPECT_THAT(rendered({{"a", "<kernel>:1:1: error: x"}}, source), HasSubstr("--> k.cl:1:1"));
}

TEST(CompilerLog, AFloodOfWarningsHidesNoError) {
    std::string log;
    for (int i = 1; i <= 300; ++i) log += text::concat(':', i, ":1: warning: w\n");
    EXPECT_THAT(rendered({{"a", log + "error: the cause", true}}),
                AllOf(HasSubstr("the cause"), HasSubstr("201 more")));
}

TEST(CompilerLog, KnownFaultsGetTheirHint) {
    for (const auto& [message, advice] : std::vector<std::pair<const char*, const char*>>{
             {"use of type 'double' requires cl_khr_fp64 support", "double precision"},
             {"Double type is not supported on this platform.", "double precision"},
             {"unknown target CPU 'generic'", "older than this processor"},
             {"passing '__generic uchar *' to 'uchar *' changes address space of pointer",
              "generic"},
             {"use of undeclared identifier 'work_group_barrier'; did you mean "
              "'sub_group_barrier'?",
              "-cl-std"},
             {"incompatible type assigning 'int', expected 'uint2'", "(uint2)(x)"},
             {R"(a value of type "int" cannot be assigned to an entity of type "uint2")",
              "(uint2)(x)"},
             {"assigning to 'float4' (vector of 4 'float' values) from incompatible type 'int4'",
              "convert_"}}) {
        EXPECT_THAT(std::string(hint_for(message)), HasSubstr(advice)) << message;
    }
    for (const char* message :
         {"use of undeclared identifier 'doubled'", "expected ';' after expression",
          "passing 'char[2]' to parameter of incompatible type 'half4' (vector of 4 'half' values)",
          "assigning to 'int' from incompatible type 'uint2' (vector of 2 'uint' values)"}) {
        EXPECT_EQ(hint_for(message), "") << message;
    }
}

TEST(CompilerLog, ACharacterThatOnlyLooksRightIsPointedOut) {
    const auto at = [](const char* place) {
        return rendered({{"a", text::concat(place, ": error: expected identifier")}},
                        "kernel\u00a0void k(");
    };
    EXPECT_THAT(at(":1:7"), HasSubstr("only looks like a space"));
    EXPECT_THAT(at(":1:9"), Not(HasSubstr("help")));
}

TEST(CompilerLog, AnyLogRendersSafelyAndKeepsItsLastLines) {
    const std::vector<std::string> pieces = text::split(
        ":|3|99999999999|\n|\n|: |error|note|<kernel>|^|  |\"|\", line | <Spelling=|>|\x1b|\xff|"
        "ptxas |application ptx input|In file included from |          |]|:1:2: error: ",
        "|");
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int round = 0; round < 2000; ++round) {
        std::string log;
        for (int i = 0; i < 25; ++i) log += pieces[random() % pieces.size()];
        const auto text = rendered({{"a", log + "\nlast words", true}});
        ASSERT_EQ(text, text::printable_lines(text)) << log;
        ASSERT_THAT(text, AllOf(HasSubstr("error: "), HasSubstr("last words"))) << log;
    }
}

}  // namespace
}  // namespace anycl::compiler_log
