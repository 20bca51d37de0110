#include "layers/report/finding.hpp"

#include <nlohmann/json.hpp>

#include "text/strings.hpp"

namespace anycl::layers::report {

std::string to_text(const Finding& finding, text::Painter paint) {
    auto evidence = finding.evidence;
    if (finding.count > 1)
        evidence.push_back(text::concat("this is the first of ", finding.count, " times"));
    return text::finding_block(finding.severity, name_of(finding.id), finding.summary, evidence,
                               finding.fix, paint);
}

Json to_json(const std::vector<Finding>& findings) {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    auto list = Json::array();
    for (const Finding& finding : findings) {
        list.push_back({{"id", name_of(finding.id)},
                        {"severity", name_of(finding.severity)},
                        {"summary", finding.summary},
                        {"evidence", finding.evidence},
                        {"fix", finding.fix},
                        {"kernel", or_null(finding.kernel)},
                        {"argument", or_null(finding.argument)},
                        {"offset", finding.offset ? Json(*finding.offset) : Json()},
                        {"place", or_null(finding.place)},
                        {"count", finding.count}});
    }
    return list;
}

}  // namespace anycl::layers::report
