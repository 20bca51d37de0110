// The report of a trace, as a table and as JSON.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "api/errors.hpp"
#include "layers/report/trace_totals.hpp"
#include "text/quoting.hpp"
#include "text/units.hpp"

namespace anycl::layers::report {
namespace {

using text::Style;

/// The table sums up any further kernels in one row, and leaves out any further failures.
constexpr std::size_t most_rows = 12;

using NamedTotals = std::vector<std::pair<std::string, Total>>;

NamedTotals kernels_by_time(const TraceTotals& totals) {
    NamedTotals kernels(totals.kernels.begin(), totals.kernels.end());
    std::ranges::stable_sort(kernels, std::greater(),
                             [](const auto& entry) { return entry.second.time; });
    return kernels;
}

std::set<std::string> notes_on(const TraceTotals& totals) {
    return totals.calls == 0 && !totals.is_part_of_run ? std::set{std::string(nothing_seen)}
                                                       : totals.notes;
}

class Table {
public:
    using Row = std::array<std::string, 5>;

    void add_heading(const Row& row) { rows_.emplace_back(row, Style::bold); }
    void add(Row row) {
        row[0] = "  " + text::printable(row[0]);
        rows_.emplace_back(std::move(row), Style::plain);
    }

    std::string render(text::Painter paint) const {
        std::size_t width = 0;
        for (const auto& [row, style] : rows_) width = std::max(width, row[0].size());
        std::string lines;
        for (const auto& [row, style] : rows_) {
            auto line = fmt::format("{:<{}} {:>9} {:>11} {:>11} {:>12}", row[0], width, row[1],
                                    row[2], row[3], row[4]);
            line.erase(line.find_last_not_of(' ') + 1);
            lines += paint(style, line) + '\n';
        }
        return lines;
    }

private:
    std::vector<std::pair<Row, Style>> rows_;
};

Table::Row row_of(const std::string& name, const Total& total) {
    return {name, std::to_string(total.count), text::duration(seconds_in(total.time))};
}

void add_kernels(const TraceTotals& totals, Table& table) {
    auto kernels = kernels_by_time(totals);
    if (kernels.empty()) return;
    Total all;
    Total rest;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const Total& total = kernels[index].second;
        all.time += total.time;
        if (index >= most_rows - 1) rest = {rest.count + total.count, rest.time + total.time};
    }
    if (kernels.size() > most_rows) {
        kernels[most_rows - 1] = {fmt::format("({} others)", kernels.size() - most_rows + 1), rest};
        kernels.resize(most_rows);
    }
    table.add_heading(
        {"Kernels", "count", totals.has_host_times ? "time" : "device time", "each", "share"});
    for (const auto& [name, total] : kernels) {
        auto row = row_of(name, total);
        row[3] = text::duration(seconds_in(total.time) / static_cast<double>(total.count));
        if (all.time > 0)
            row[4] = fmt::format("{:.0f}%", 100 * seconds_in(total.time) / seconds_in(all.time));
        table.add(row);
    }
}

void add_transfers(const TraceTotals& totals, Table& table) {
    if (totals.transfers.empty()) return;
    table.add_heading(
        {"Transfers", "count", totals.has_host_times ? "time" : "device time", "bytes", "rate"});
    for (const auto& [action, total] : totals.transfers) {
        auto row = row_of(std::string(name_of_transfer(action)), total);
        row[3] = text::binary_size(total.bytes);
        // A map may move nothing at all.
        if (total.time > 0 && action != Action::map) {
            row[4] = text::binary_size(static_cast<std::uint64_t>(static_cast<double>(total.bytes) /
                                                                  seconds_in(total.time))) +
                     "/s";
        }
        table.add(row);
    }
}

}  // namespace

std::string_view name_of_transfer(Action action) {
    switch (action) {
        case Action::read: return "read";
        case Action::write: return "write";
        case Action::copy: return "copy";
        case Action::fill: return "fill";
        default: return "map";
    }
}

std::string to_text(const TraceTotals& totals, text::Painter paint) {
    std::string report = fmt::format(
        "{} in {}\n", text::counted(static_cast<std::size_t>(totals.calls), "OpenCL call"),
        text::duration(seconds_in(totals.wall_time)));
    if (totals.calls > 0) {
        Table table;
        add_kernels(totals, table);
        add_transfers(totals, table);
        table.add_heading({"Host", "count", "time"});
        table.add(row_of("builds", totals.builds));
        table.add(row_of("waits", totals.waits));
        report += fmt::format("\n{}{} {}{}\n", table.render(paint),
                              paint(Style::bold, "Peak device memory:"),
                              text::binary_size(totals.peak_bytes),
                              totals.is_part_of_run ? ", beyond what was allocated before" : "");
    }
    if (!totals.failures.empty()) report += paint(Style::bold, "Failed calls") + '\n';
    std::size_t shown = 0;
    for (const auto& [failure, count] : totals.failures) {
        if (shown++ == most_rows) {
            report += fmt::format("  ({} other kinds)\n", totals.failures.size() - most_rows);
            break;
        }
        report += fmt::format("  {}: {}, {}\n", failure.first, api::error_name(failure.second),
                              text::counted(static_cast<std::size_t>(count), "time"));
    }
    for (const auto& note : notes_on(totals))
        report += paint(Style::dim, "Note: " + note + '.') + '\n';
    for (const Finding& finding : advice_on(totals)) report += '\n' + to_text(finding, paint);
    return report;
}

Json to_json(const TraceTotals& totals) {
    const auto with_total = [](Json entry, const Total& total) {
        entry["count"] = total.count;
        entry["seconds"] = seconds_in(total.time);
        return entry;
    };
    auto kernels = Json::array();
    for (const auto& [name, total] : kernels_by_time(totals))
        kernels.push_back(with_total({{"name", name}}, total));
    auto transfers = Json::array();
    for (const auto& [action, total] : totals.transfers)
        transfers.push_back(
            with_total({{"kind", name_of_transfer(action)}, {"bytes", total.bytes}}, total));
    auto failures = Json::array();
    for (const auto& [failure, count] : totals.failures)
        failures.push_back({{"function", failure.first},
                            {"error", api::error_name(failure.second)},
                            {"count", count}});
    return {{"schema", 1},
            {"anycl_version", ANYCL_VERSION},
            {"seconds", seconds_in(totals.wall_time)},
            {"calls", totals.calls},
            {"kernels", kernels},
            {"transfers", transfers},
            {"builds", with_total({}, totals.builds)},
            {"waits", with_total({}, totals.waits)},
            {"peak_device_bytes", totals.peak_bytes},
            {"failed_calls", failures},
            {"findings", to_json(advice_on(totals))},
            {"notes", notes_on(totals)}};
}

}  // namespace anycl::layers::report
