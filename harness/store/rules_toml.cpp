#include "store/rules_toml.hpp"

#include <format>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/text.hpp"
#include "model/quantities.hpp"
#include "store/toml_file.hpp"

namespace lockstep {
namespace {

std::string date_in(const TomlFile& file, const TomlFile::Entry& entry) {
  const auto* date = entry.node->as_date();
  if (date == nullptr) {
    file.fail(entry.line, "expires must be a date", "Write it without quotes, such as 2027-01-31.");
  }
  return std::format("{:04}-{:02}-{:02}", date->get().year, date->get().month, date->get().day);
}

void read_field(const TomlFile& file, const TomlFile::Entry& entry, Rule& rule) {
  if (entry.key == "expires") {
    rule.expires = date_in(file, entry);
    return;
  }
  const std::string text = file.text_of(entry.key, *entry.node);
  if (trim(text).empty()) file.fail(entry.line, entry.key + " is empty");
  try {
    if (entry.key == "cases") {
      rule.pattern = text;
      rule.matches = searcher_for("cases", text);
    } else if (entry.key == "program") {
      rule.program = text;
    } else if (entry.key == "reason") {
      rule.reason = text;
    } else {
      rule.amount = parse_percentage(entry.key, text);
    }
  } catch (const Error& error) {
    file.fail(entry.line, error.what(), error.next_step());
  }
}

Rule read_rule(const TomlFile& file, const TomlFile::Entry& list, const toml::node& table,
               const std::vector<std::string>& needed, const std::string& optional) {
  std::vector<std::string> known = needed;
  known.insert(known.end(), {optional, "program"});
  Rule rule;
  for (const TomlFile::Entry& entry : file.entries(table, known)) read_field(file, entry, rule);
  for (const std::string& key : needed) {
    if (table.as_table()->contains(key)) continue;
    file.fail(table.source().begin.line, std::format("this [[{}]] has no {}", list.key, key));
  }
  return rule;
}

void read_dropped_gate(const TomlFile& file, const toml::node& table, Rules& rules) {
  Properties fields;
  for (const TomlFile::Entry& entry : file.entries(table, {"gate", "reason"}))
    fields[entry.key] = file.text_of(entry.key, *entry.node);
  if (trim(fields["reason"]).empty())
    file.fail(table.source().begin.line, "this [[exclude]] has no reason");
  rules.dropped_gates[fields["gate"]] = fields["reason"];
}

void add_table(const TomlFile& file, const TomlFile::Entry& list, const toml::node& table,
               Rules& rules) {
  if (list.key == "waiver") {
    rules.waivers.push_back(read_rule(file, list, table, {"cases", "reason", "expires"}, "up_to"));
  } else if (list.key != "exclude") {
    (list.key == "ceiling" ? rules.ceilings : rules.thresholds)
        .push_back(read_rule(file, list, table, {"cases", "value"}, "reason"));
  } else if (table.as_table()->contains("gate")) {
    read_dropped_gate(file, table, rules);
  } else {
    rules.exclusions.push_back(read_rule(file, list, table, {"cases", "reason"}, "gate"));
  }
}

}  // namespace

Rules read_rules(const fs::path& path, const fs::path& worker) {
  const TomlFile file(path);
  Rules rules{path, "", {}, {}, {}};
  for (const TomlFile::Entry& list :
       file.entries(file.root(), {"threshold", "ceiling", "exclude", "waiver"})) {
    for (const toml::node* table : file.tables(list)) add_table(file, list, *table, rules);
  }
  for (auto* list : {&rules.thresholds, &rules.ceilings, &rules.exclusions, &rules.waivers}) {
    std::erase_if(*list, [&](const Rule& rule) {
      return !rule.program.empty() && rule.program != worker.filename();
    });
  }
  std::string measured;  // Waivers change no measurement.
  for (const auto* list : {&rules.thresholds, &rules.exclusions, &rules.ceilings}) {
    for (const Rule& rule : *list)
      measured += std::format("{} {}\n", rule.pattern, exact_text(rule.amount.value_or(0)));
  }
  if (!measured.empty()) rules.digest = digest(measured);
  return rules;
}

}  // namespace lockstep
