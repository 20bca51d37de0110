// Renders the doctor's report as text, Markdown or JSON.
#pragma once

#include <string>

#include "cli/terminal.hpp"
#include "doctor/report.hpp"

namespace anycl::cli {

std::string to_text(const doctor::Report& report, bool verbose);
std::string to_markdown(const doctor::Report& report, const doctor::Facts& facts);
Json to_json(const doctor::Report& report);

}  // namespace anycl::cli
