#include "binary/api_sets.hpp"
#include "binary/fixtures.hpp"
#include "binary/pe_file.hpp"
#include "fuzz/fuzzer.hpp"

namespace anycl::fuzz {

std::vector<std::string> seeds() {
    const test::Sandbox box;
    const auto schema = test::api_set_schema("api-ms-win-a-l1-1-0", "a.dll", "a.dll", "b.dll");
    const test::Pe narrow{
        .exports = {"f", "g @9 NONAME", "h=other.h"},
        .imports = {{"a.dll", {"a", "b @3 NONAME"}}},
        .bits = 32,
        .manifest = "<dependentAssembly><assemblyIdentity name='A.B'/></dependentAssembly>",
        .source = test::section_source(".apiset", schema)};
    const test::Pe wide{.imports = {{"a.dll", {"a"}}, {"b.dll", {"b"}}}, .delayed = {"b.dll"}};
    return {test::read(narrow.build(box, "narrow.dll")), test::read(wide.build(box, "wide.exe"))};
}

bool accepts(std::string_view bytes) {
    try {
        binary::Input input(bytes);
        const auto file = binary::read_pe(input, binary::Detail::symbols);
        binary::ApiSets::parse(file.api_sets).host("api-ms-win-a-l1-1-0.dll", "a.dll");
        return true;
    } catch (const binary::BadFile&) {
        return false;
    }
}

}  // namespace anycl::fuzz
