#include <stdexcept>

#include "discovery/manifest.hpp"
#include "fuzz/fuzzer.hpp"
#include "text/quoting.hpp"

namespace anycl::fuzz {

using namespace std::string_literals;

std::vector<std::string> seeds() {
    return {"libpocl.so.2\n", "\xEF\xBB\xBF# note\r\n \"/opt/a b/lib.so\" # why\r\n",
            "\xFF\xFEl\0.\0s\0o\0\r\0\n\0"s};
}

bool accepts(std::string_view bytes) {
    const auto manifest = discovery::parse_manifest(bytes);
    if (manifest.library.empty() == manifest.error.empty())
        throw std::logic_error("neither a name nor an error");
    if (manifest.error.empty() && manifest.flaws.empty() && !bytes.starts_with(manifest.library)) {
        throw std::logic_error("a repair that is not reported");
    }
    const auto word = text::shell_quote(manifest.library);
    if (text::printable(word) != word) throw std::logic_error("a name that is not safe in a fix");
    return manifest.error.empty();
}

}  // namespace anycl::fuzz
