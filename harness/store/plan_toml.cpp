#include "store/plan_toml.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/quantities.hpp"
#include "store/toml_file.hpp"

namespace lockstep {
namespace {

using Entry = TomlFile::Entry;

constexpr std::size_t max_cells = 4096;

struct Choice {
  std::string label;
  std::string value;
};

struct Axis {
  std::string key;
  std::size_t line;
  std::vector<Choice> choices;
};

/// This holds some choices of some axes, by their indices. A cell is one choice of each.
using Choices = std::map<std::size_t, std::set<std::size_t>>;
using Picks = std::vector<std::size_t>;

std::vector<std::string> axis_keys() {
  std::vector<std::string> keys = setup_keys();
  keys.insert(keys.end(), {"env", "cmake"});
  return keys;
}

std::vector<std::string> plan_keys() {
  std::vector<std::string> keys = axis_keys();
  keys.insert(keys.end(), {"filter", "threshold", "budget", "large", "reference", "exclude"});
  return keys;
}

std::vector<const toml::node*> one_or_many(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> all;
  for (const toml::node& each : *node.as_array()) all.push_back(&each);
  return all;
}

/// A list of modules is one value, as in a shell.
std::string value_of(const TomlFile& file, const std::string& key, const toml::node& node) {
  if (key != "modules") return file.text_of(key, node);
  std::vector<std::string> modules;
  for (const toml::node* each : one_or_many(node)) modules.push_back(file.text_of(key, *each));
  return join(modules, " ");
}

Axis read_axis(const TomlFile& file, const Entry& entry) {
  Axis axis{entry.key, entry.line, {}};
  if (const toml::table* named = entry.node->as_table()) {
    std::map<toml::source_position, Choice> in_order;
    for (const auto& [label, node] : *named) {
      const std::string name(label.str());
      if (name != "reference" && name != "large" && std::ranges::contains(plan_keys(), name)) {
        file.fail(label.source().begin.line, name + " is inside the table [" + entry.key + "]",
                  "Move it above the first table.");
      }
      in_order[label.source().begin] = {name, value_of(file, entry.key, node)};
    }
    for (const auto& each : in_order) axis.choices.push_back(each.second);
  } else {
    for (const toml::node* node : one_or_many(*entry.node)) {
      const std::string value = value_of(file, entry.key, *node);
      const std::string label = value.empty() ? "(none)" : hide_secrets(entry.key, value);
      axis.choices.push_back({label, value});
    }
  }
  if (axis.choices.empty()) file.fail(entry.line, entry.key + " has no value");
  return axis;
}

Choices read_selection(const TomlFile& file, const toml::node& table,
                       const std::vector<Axis>& axes) {
  Choices selection;
  for (const Entry& entry : file.entries(table, axis_keys())) {
    const auto axis = std::ranges::find(axes, entry.key, &Axis::key);
    if (axis == axes.end()) {
      std::vector<std::string> keys(axes.size());
      std::ranges::transform(axes, keys.begin(), &Axis::key);
      file.fail(entry.line, "the plan has no axis " + entry.key, suggest(entry.key, keys));
    }
    std::vector<std::string> labels(axis->choices.size());
    std::ranges::transform(axis->choices, labels.begin(), &Choice::label);
    std::set<std::size_t>& chosen = selection[axis - axes.begin()];
    for (const toml::node* node : one_or_many(*entry.node)) {
      const std::string word = value_of(file, entry.key, *node);
      auto choice = std::ranges::find(axis->choices, word, &Choice::label);
      if (choice == axis->choices.end())
        choice = std::ranges::find(axis->choices, word, &Choice::value);
      if (choice == axis->choices.end()) {
        file.fail(entry.line, std::format("{} is never '{}'", entry.key, word),
                  suggest(word, labels));
      }
      chosen.insert(choice - axis->choices.begin());
    }
  }
  return selection;
}

bool holds(const Choices& selection, const Picks& picks) {
  return std::ranges::all_of(
      selection, [&](const auto& axis) { return axis.second.contains(picks[axis.first]); });
}

std::vector<Picks> all_combinations(const TomlFile& file, const std::vector<Axis>& axes) {
  std::vector<Picks> cells(1);
  for (const Axis& axis : axes) {
    if (cells.size() * axis.choices.size() > max_cells) {
      file.fail(axis.line, std::format("with {}, the plan has over {} cells", axis.key, max_cells));
    }
    std::vector<Picks> longer;
    for (const Picks& picks : cells) {
      for (std::size_t i = 0; i < axis.choices.size(); ++i) longer.emplace_back(picks).push_back(i);
    }
    cells = std::move(longer);
  }
  return cells;
}

Setup setup_of(const TomlFile& file, const std::vector<Axis>& axes, const Picks& picks,
               const Setup& flags) {
  Setup setup;
  setup.folder = file.folder();
  for (std::size_t i = 0; i < axes.size(); ++i)
    setup.set(axes[i].key, axes[i].choices[picks[i]].value);
  for (const auto& [key, value] : flags.values()) setup.set(key, value);
  for (const auto& [option, value] : flags.cmake)
    setup.cmake[option] = value;  // An empty value counts too.
  std::vector<std::string> names;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const auto& [key, line, choices] = axes[i];
    if (is_build_key(key) && !setup.is_built()) {
      file.fail(line, key + " needs a build, but the worker is a ready one",
                "Leave worker out to build Lockstep's kernels, or name your own project.");
    }
    if (choices.size() == 1) continue;
    setup.set(key, choices[picks[i]].value);
    setup.axes[key] = choices[picks[i]].label;
    names.push_back(key.substr(key.find('.') + 1) + "=" + choices[picks[i]].label);
  }
  setup.name = names.empty() ? "the only cell" : join(names, ", ");
  return setup;
}

/// It gives false if the entry is none of the plan's settings.
bool read_setting(const TomlFile& file, const Entry& entry, Plan& plan) {
  if (entry.key == "large") {
    if (!entry.node->is_boolean()) file.fail(entry.line, "large must be true or false");
    plan.large = entry.node->value_or(false);
    return true;
  }
  if (entry.key != "filter" && entry.key != "threshold" && entry.key != "budget") return false;
  const std::string text = file.text_of(entry.key, *entry.node);
  try {
    if (entry.key == "filter") plan.filter = text;
    if (entry.key == "threshold") plan.threshold = parse_percentage(entry.key, text);
    if (entry.key == "budget") plan.budget = parse_duration(entry.key, text);
  } catch (const Error& error) {
    file.fail(entry.line, error.what(), error.next_step());
  }
  return true;
}

}  // namespace

Plan read_plan(const fs::path& path, const Setup& flags) {
  const TomlFile file(path);
  Plan plan;
  std::vector<Axis> axes;
  std::vector<Entry> rules;
  for (const Entry& entry : file.entries(file.root(), plan_keys())) {
    if (entry.key == "reference" || entry.key == "exclude") {
      rules.push_back(entry);
    } else if (!read_setting(file, entry, plan)) {
      axes.push_back(read_axis(file, entry));
    }
  }
  if (axes.empty())
    file.fail(1, "the plan has no axis", "Add one, such as: kokkos = ['4.5.01', '4.7.01']");

  std::vector<Picks> cells = all_combinations(file, axes);
  std::ranges::sort(rules, {}, &Entry::key);  // Exclusions first.
  for (const Entry& rule : rules) {
    for (const toml::node* table : file.tables(rule)) {
      const auto is_meant = [meant = read_selection(file, *table, axes)](const Picks& picks) {
        return holds(meant, picks);
      };
      const std::size_t line = table->source().begin.line;
      if (rule.key == "exclude") {
        std::erase_if(cells, is_meant);
        if (cells.empty()) file.fail(line, "this exclusion leaves no cell");
      } else {
        const auto reference = std::ranges::find_if(cells, is_meant);
        if (reference == cells.end()) file.fail(line, "the reference is excluded");
        std::rotate(cells.begin(), reference, reference + 1);
      }
    }
  }
  for (const Picks& picks : cells) plan.cells.push_back(setup_of(file, axes, picks, flags));
  return plan;
}

std::vector<Setup> read_environments(const fs::path& path, const Setup& flags) {
  const TomlFile file(path);
  std::vector<Setup> environments;
  for (const Entry& list : file.entries(file.root(), {"environment"})) {
    for (const toml::node* table : file.tables(list)) {
      Setup setup = flags;
      setup.name.clear();
      for (const Entry& entry :
           file.entries(*table, {"name", "env", "modules", "libraries", "container", "launcher"})) {
        const std::string value = value_of(file, entry.key, *entry.node);
        if (entry.key == "name") {
          setup.name = value;
        } else {
          setup.set(entry.key,
                    entry.key == "libraries" ? resolve_path(value, file.folder()).string() : value);
        }
      }
      const std::size_t line = table->source().begin.line;
      if (setup.name.empty()) file.fail(line, "this environment has no name");
      if (std::ranges::contains(environments, setup.name, &Setup::name)) {
        file.fail(line, "there is already an environment called " + setup.name);
      }
      environments.push_back(std::move(setup));
    }
  }
  if (environments.size() < 2) {
    file.fail(1, "a bisect needs two environments or more", "Start each with [[environment]].");
  }
  return environments;
}

}  // namespace lockstep
