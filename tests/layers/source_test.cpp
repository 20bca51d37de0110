#include <random>

#include <gtest/gtest.h>

#include "layers/sanitize/source/program_source.hpp"

namespace anycl::layers::sanitize {
namespace {

/// Spells a use as "RW" for surely, "rw" for maybe and "--" for never, with "!" for reads_first.
std::string spelled_use(const ParameterUse& use) {
    return std::string{"-rR"[static_cast<int>(use.reads)], "-wW"[static_cast<int>(use.writes)]} +
           (use.reads_first ? "!" : "");
}

std::string spelled_uses(const std::string& source, std::string_view options = "") {
    const auto uses = ProgramSource(source, options).parameters_of("k");
    if (!uses) return "nothing";
    std::string text;
    for (const ParameterUse& use : *uses) text += (text.empty() ? "" : " ") + spelled_use(use);
    return text;
}

std::string kernel_around(const std::string& body, const std::string& prelude = "") {
    return prelude + "\nkernel void k(global float* p, int n, int flag) {\n" +
           "int i = get_global_id(0); float x = 0;\n" + body + "\n}";
}

std::vector<ParameterUse> uses_in_body(const std::string& body, const std::string& prelude = "") {
    return ProgramSource(kernel_around(body, prelude), "").parameters_of("k").value();
}

struct BodyCase {
    const char* use;
    const char* body;
    const char* prelude = "";
};

void expect_uses(std::initializer_list<BodyCase> cases) {
    for (const auto& [use, body, prelude] : cases)
        EXPECT_EQ(spelled_use(uses_in_body(body, prelude)[0]), use) << prelude << "\n" << body;
}

TEST(ProgramSource, TellsLoadsFromStores) {
    expect_uses({
        {"--", "x = sizeof(p[0]); /* p[0] = 1; */ printf(\"p[0] = 1\"); // *p = 1;"},
        {"R-!", "x = 2 * p[i] + *p + sqrt(*(p + i));"},
        {"R-!", "x = i & p[i];"},
        {"R-!", "float4 v = vload4(i, p + 4);"},
        {"-W", "p[i] = 1; *p = 2; *(p + i) = 3; (p[i]) = 4; *p++ = 5;"},
        {"-W", "((global float4*)p)[i].x = 1;"},
        {"-W", "vstore4((float4)(0, 1, 2, 3), i, &p[4]);"},
        {"-W", "async_work_group_copy(p, tile, n, 0);"},
        {"RW!", "p[i] += 1;"},
        {"RW!", "++p[i];"},
        {"RW!", "(*p)--;"},
        {"RW!", "p[i] = max(0, p[i]) * 2;"},
        {"RW!", "atomic_inc((volatile global int*)&p[0]);"},
        {"RW", "p[i] = 1, x = p[i];"},
        {"Rw", "if (flag) p[i] = 1; x = p[i];"},
        {"RW", "for (int r = 0; r < n; ++r) { for (int c = 0; c < r; ++c) x += p[c]; p[r] = x; }"},
        {"rw", "x = sincos(x, p + i);"},
        {"rw", "ulong address = (ulong)&p[i];"},
        {"rw", "global float* both[] = {p, p};"},
    });
}

TEST(ProgramSource, IsSureOnlyOfWhatOrdinaryLaunchesExecute) {
    expect_uses({
        {"-W", "if (i < n * n && get_local_id(0) == 0) p[i] = 1;"},
        {"-W", "if (i >= n) return; p[i] = 1;"},
        {"-W", "for (int j = i; j < n; j += 64) p[j] = 1;"},
        {"-W", "do { if (flag) break; } while (x < 1); p[i] = 1;"},
        {"-W", "switch (flag) { case 1: x = 1; break; } p[i] = 1;"},
        {"-w", "if (flag) p[i] = 1;"},
        {"-w", "if (i < n && flag) p[i] = 1;"},
        {"-w", "if ((i < n) & (flag == 2)) p[i] = 1;"},
        {"-w", "bool ok = i < n && flag; if (ok) p[i] = 1;"},
        {"-w", "if (i >= n || flag) return; p[i] = 1;"},
        {"-w", "if (i >= n) { p[0] = 1; return; }"},
        {"-w", "if (i < n) x = 1; else p[i] = 1;"},
        {"-w", "for (;;) { if (flag) continue; p[i] = 1; }"},
        {"-w", "switch (i) { case 0: p[i] = 1; }"},
        {"-w", "if (flag) goto end; p[i] = 1; end:;"},
        {"-w", "#ifdef A\np[i] = 1;\n#endif"},
        {"-w", "#ifdef A\nreturn;\n#endif\np[i] = 1;"},
        {"-w", "if (flag)\n#ifdef A\nx = 1;\n#endif\np[i] = 1;"},
        {"Rw!", "x = p[i]; if (x > i) p[i] = 1;"},
        {"r-", "x = flag ? p[i] : 0;"},
        {"r-", "x = flag && p[i];"},
    });
}

TEST(ProgramSource, FollowsAliasesAndHelpers) {
    const char* helpers =
        "void put(global float* q, int j, int on);"
        "void put(global float* q, int j, int on) { if (j < on) q[j] = 1; }"
        "float get(global float* q) { return *q; }"
        "void spin(global float* q) { spin(q); }";
    expect_uses({
        {"-W", "p += n; p[i] = 1;"},
        {"-W", "__global int* q = (__global int*)(p + n); q[i] = 1;"},
        {"--", "{ float p[2]; p[0] = 1; }"},
        {"-W", "for (int p = 0; p < n; ++p) x += p; p[i] = 1;"},
        {"rw", "global float* q = p; if (flag) q = 0; q[i] = 1;"},
        {"rw", "global float* q; q = p; q[i] = 1;"},
        {"rw", "global float* q; q = p += 1; q[i] = 1;"},
        {"-W", "put(p + 1, i, n);", helpers},
        {"-w", "put(p, 0, flag);", helpers},
        {"-w", "if (flag) put(p, i, n);", helpers},
        {"RW!", "p[i] = get(&p[i]);", helpers},
        {"rw", "spin(p);", helpers},
    });
}

TEST(ProgramSource, DistrustsMacrosThatCanHideSomething) {
    expect_uses({
        {"-W", "real y = N; p[AT(i)] = y;", "#define N 16\n#define real float\n#define AT(j) j"},
        {"-W", "UNROLL for (;;) p[i] = 1;", "#define UNROLL _Pragma(\"unroll\")"},
        {"rw", "SET_ZERO(p[i]);", "#define SET_ZERO(v) v = 0"},
        {"rw", "OUTER;", "#define INNER p[0] = \\\r\n 1\n#define OUTER INNER"},
        {"rw", "p[i] OP 1;", "#define OP ="},
        {"rw", "JOIN(, x)[i] = 1;", "#define JOIN(a, b) a##b"},
        {"-w", "CHECK(flag); p[i] = 1;", "#define CHECK(c) if (!(c)) return"},
        {"R-!", "x = sqrt(p[i]);", "#include \"a.h\""},
        {"rw", "CHECK(flag); p[i] = 1;", "#include \"a.h\""},
        {"rw", "x = unseen(p[i]);", "#include \"a.h\""},
        {"rw", "WHEN(flag) { p[i] = 1; }", "#include \"a.h\""},
        {"rw", "#include \"body.h\""},
    });
    EXPECT_EQ(spelled_uses(kernel_around("GO;"), "-w -D GO=\"x = p[0] = 1\""), "rw -- --");
}

TEST(ProgramSource, ReadsParameterLists) {
    EXPECT_EQ(spelled_uses("\xEF\xBB\xBF#define G __global\r\nKERNEL __attribute__((a(1))) void "
                           "k(G const int* a, G int b[]) { b[0] = a[0]; }"),
              "R-! -W");
    EXPECT_EQ(spelled_uses("kernel void k(read_only image2d_t a, write_only image2d_t b) {"
                           "write_imagef(b, 0, read_imagef(a, get_image_dim(b))); }"),
              "R-! -W");
    EXPECT_EQ(spelled_uses("kernel void k(constant int* a, global const int* b) { f(a, b); }"),
              "r- rw");
    EXPECT_EQ(spelled_uses("typedef struct { int n, all[4]; } S; kernel void k(global S* a, "
                           "global S* b, global S* c) { b[0].n = a->n; f(c->all); }"),
              "R-! -W rw");
    EXPECT_EQ(spelled_uses("kernel void k(Pointer a) { a[0] = 1; }"), "rw");
    EXPECT_EQ(spelled_uses("kernel void k(void) {}"), "");
    for (const char* source :
         {"kernel void k(int a);", "void k(int a) {} void k(int b) {}", "kernel void k(LIST) {}",
          "kernel void k(int a\n#if B\n, int b\n#endif\n) {}", "kernel void k(int a) {"})
        EXPECT_EQ(spelled_uses(source), "nothing") << source;
}

TEST(ProgramSource, SizesElementsThatOnlyTheGlobalIdSelects) {
    EXPECT_EQ(uses_in_body("if (i < n) p[i] = p[get_global_id(0)];")[0].element_size, 4U);
    EXPECT_EQ(uses_in_body("p[i] = 1;", "#define float short3")[0].element_size, 8U);
    for (const char* body :
         {"", "p[i + 1] = 1;", "p[i] = *p;", "p[n] = 1;", "(&p[i])[1] = 1;", "p += n; p[i] = 1;",
          "for (;; i += n) p[i] = 1;", "p[i] = 1; f(&i);", "(i)--; p[i] = 1;",
          "uchar j = get_global_id(0); p[j] = 1;", "p[get_global_id(1)] = 1;"})
        EXPECT_EQ(uses_in_body(body)[0].element_size, 0U) << body;
}

TEST(ProgramSource, FindsScalarsInConditions) {
    for (const char* body : {"if (i < n) p[i] = flag;", "int m = n / 2; while (i < m) x += flag;",
                             "x = n ? flag : 0;", "int m; m = n; for (; i < m;) {}"}) {
        const auto uses = uses_in_body(body);
        EXPECT_TRUE(uses[1].is_in_condition) << body;
        EXPECT_FALSE(uses[2].is_in_condition) << body;
    }
}

TEST(ProgramSource, GivesUpPastItsLimits) {
    const std::string deep = std::string(5000, '{') + "p[i] = 1;" + std::string(5000, '}');
    EXPECT_EQ(spelled_use(uses_in_body(deep)[0]), "rw");
    EXPECT_EQ(spelled_uses(kernel_around(std::string(5 << 20, ' '))), "nothing");
}

TEST(ProgramSource, SurvivesDamagedSources) {
    const std::string sound = kernel_around(
        "for (int j = 0; j < n; ++j) { if (i < j) f(&p[j], M(x)); else do x++; while (*p); }\n"
        "#if A\nswitch (n) { case 1: p[i] = n ? 'a' : vload2(0, (global int*)p + 1).x; }\n#endif",
        "#define M(a) (a##1) /* c */\nstruct S { int m; }; void f(float* q, int m) { q->m += m; }");
    std::mt19937 random(1);
    int answered = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string source = sound;
        for (auto edits = random() % 4; edits > 0; --edits)
            source.replace(random() % source.size(), random() % 4, sound, random() % sound.size(),
                           random() % 6);
        if (round % 8 == 0) source.resize(random() % source.size());
        const auto uses = ProgramSource(source, "-DA").parameters_of("k");
        if (!uses) continue;
        ++answered;
        for (const ParameterUse& use : *uses)
            EXPECT_TRUE(!use.reads_first || use.reads == Certainty::surely) << source;
    }
    EXPECT_GT(answered, 100);
}

}  // namespace
}  // namespace anycl::layers::sanitize
