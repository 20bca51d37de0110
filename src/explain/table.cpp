#include "explain/table.hpp"

#include <algorithm>
#include <stdexcept>

#include "api/errors.hpp"
#include "api/functions.hpp"
#include "explain/normalized_text.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

struct Field {
    std::string name;
    std::string value;
};

/// Parses a file of "name: value" lines, in which an indented line continues the one before it.
std::vector<Field> fields_of(std::string_view file) {
    std::vector<Field> fields;
    for (const auto& line : text::split(text::with_unix_line_ends(file), "\n")) {
        if (line.starts_with(' ')) {
            fields.back().value += text::concat(' ', text::trim(line));
        } else if (!line.starts_with('#')) {
            const auto colon = line.find(':');
            fields.push_back({line.substr(0, colon), line.substr(colon + 2)});
        }
    }
    return fields;
}

WordLists read_words() {
    WordLists lists;
    for (const auto& function : api::functions)
        lists["function"].push_back(letters_of(function.name));
    for (const auto& error : api::error_codes()) {
        lists["code"].push_back(letters_of(error.name));
        lists["code"].push_back(letters_of(error.name.substr(3)));
    }
    const auto fields = fields_of(
#include "words.txt.inc"
    );
    for (const auto& [name, value] : fields) lists[name] = parse_phrases(value, lists);
    return lists;
}

void add_field(Symptom& symptom, const Field& field, const WordLists& words) {
    const auto& [name, value] = field;
    if (name == "findings") {
        symptom.findings = text::split(value, " ");
    } else if (name == "next") {
        symptom.next = value;
    } else if (name == "example") {
        symptom.examples.push_back(value);
    } else if (name == "described") {
        symptom.descriptions.push_back(value);
    } else if (name == "match") {
        symptom.patterns.push_back(parse_pattern(value, words));
    } else if (name == "keys") {
        symptom.keys = text::split(value, " ");
    } else if (name == "overrules") {
        symptom.overrules = value;
    } else {
        throw std::logic_error("a symptom has no field " + name);
    }
}

std::vector<Topic> read_topics(const WordLists& words) {
    const std::map<std::string, Rank> ranks{{"cause", Rank::cause},
                                            {"code", Rank::code},
                                            {"failure", Rank::failure},
                                            {"fallback", Rank::fallback},
                                            {"remark", Rank::remark}};
    const auto fields = fields_of(
#include "symptoms.txt.inc"
    );
    std::vector<Topic> topics;
    for (const auto& field : fields) {
        if (field.name == "topic") {
            topics.push_back({field.value});
        } else if (field.name == "command") {
            topics.back().commands.push_back(field.value);
        } else if (ranks.contains(field.name)) {
            const std::string_view command = topics.back().commands.front();
            topics.back().symptoms.push_back(
                {.rank = ranks.at(field.name),
                 .meaning = field.value,
                 .next = std::string(text::trim(command.substr(0, command.find('#'))))});
        } else {
            add_field(topics.back().symptoms.back(), field, words);
        }
    }
    return topics;
}

Phrases vocabulary_of(const Table& table) {
    Phrases all;
    const auto add = [&all](const Sequence& steps) {
        for (const auto& step : steps)
            all.insert(all.end(), step.phrases.begin(), step.phrases.end());
    };
    for (const auto& [name, phrases] : table.words) add({{.phrases = phrases}});
    for (const auto& topic : table.topics) {
        for (const auto& symptom : topic.symptoms) {
            for (const auto& pattern : symptom.patterns) {
                add(pattern.message);
                std::ranges::for_each(pattern.required, add);
                std::ranges::for_each(pattern.forbidden, add);
            }
        }
    }
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

Table read_table() {
    Table table{.words = read_words()};
    table.topics = read_topics(table.words);
    table.vocabulary = vocabulary_of(table);
    return table;
}

}  // namespace

const Symptom* Table::find(std::string_view key) const {
    for (const auto& topic : topics) {
        for (const auto& symptom : topic.symptoms) {
            if (std::ranges::count(symptom.keys, key) != 0) return &symptom;
        }
    }
    return nullptr;
}

const Table& table() {
    static const Table instance = read_table();
    return instance;
}

}  // namespace anycl::explain
