#include "store/toml_file.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <format>

#include "base/plain_text.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t largest_plan_mebibytes = 1;

bool is_variable_name(const std::string& name) {
  return !name.empty() && !name.starts_with('-') &&
         name.find_first_of("= \t\n") == std::string::npos;
}

}  // namespace

TomlFile::TomlFile(const fs::path& path) : path_(path) {
  const std::string text = within_fences(read_plain_text(path, largest_plan_mebibytes));
  // The parser takes stack for each part of a dotted key, and has no limit for those.
  static const RE2 deep_key(R"((?:(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\.[ \t]*){32})", RE2::Latin1);
  if (re2::StringPiece key; deep_key.Match(text, 0, text.size(), RE2::UNANCHORED, &key, 1)) {
    fail(static_cast<std::size_t>(1 + std::count(text.data(), key.data(), '\n')),
         "a dotted key has over 32 parts");
  }
  try {
    root_ = toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(error.source().begin.line, std::string(error.description()));
  }
}

std::vector<TomlFile::Entry> TomlFile::entries(const toml::node& table,
                                               const std::vector<std::string>& known) const {
  std::vector<Entry> found;
  for (const auto& [name, node] : *table.as_table()) {
    const std::string key(name.str());
    const std::size_t line = name.source().begin.line;
    if (!std::ranges::contains(known, key)) {
      fail(line, std::format("there is no key '{}' here", key), suggest(key, known));
    }
    if (key != "env" && key != "cmake") {
      found.push_back({key, &node, line});
      continue;
    }
    if (!node.is_table())
      fail(line, key + " must be a table", "Write " + key + ".NAME = \"value\".");
    for (const auto& [inner, value] : *node.as_table()) {
      const std::string variable(inner.str());
      found.push_back({std::format("{}.{}", key, variable), &value, inner.source().begin.line});
      if (!is_variable_name(variable)) fail(found.back().line, "'" + variable + "' is no variable");
      // Whatever follows a [table] line belongs to that table, which is easy to forget.
      if (std::ranges::contains(known, variable)) {
        fail(found.back().line, std::format("{} is inside the table [{}]", variable, key),
             "Move it above the first table.");
      }
    }
  }
  std::ranges::stable_sort(found, {}, &Entry::line);
  return found;
}

std::vector<const toml::node*> TomlFile::tables(const Entry& entry) const {
  if (entry.node->is_table()) return {entry.node};
  if (!entry.node->is_array_of_tables()) {
    fail(entry.line, entry.key + " must hold tables", "Start each with [[" + entry.key + "]].");
  }
  std::vector<const toml::node*> all;
  for (const toml::node& table : *entry.node->as_array()) all.push_back(&table);
  return all;
}

std::string TomlFile::text_of(const std::string& key, const toml::node& node) const {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* truth = node.as_boolean()) {
    if (key.starts_with("cmake.")) return truth->get() ? "ON" : "OFF";
    return truth->get() ? "true" : "false";
  }
  // As a number, 4.10 would be 4.1.
  fail(node.source().begin.line, key + " takes a string, a whole number, true or false here",
       node.is_floating_point() ? "Put it in quotes." : "");
}

void TomlFile::fail(std::size_t line, const std::string& fault,
                    const std::string& next_step) const {
  throw fault_at(path_, line, fault, next_step);
}

}  // namespace lockstep
