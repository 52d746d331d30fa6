#include "side/footprints/changed_cases.hpp"

#include <algorithm>

#include "base/process/console.hpp"
#include "base/process/environment.hpp"
#include "base/symbols.hpp"
#include "side/footprints/footprints.hpp"
#include "side/footprints/shared_state.hpp"

namespace lockstep {
namespace {

using footprints::Program;
using footprints::SideFootprints;

/// The result is empty if the sides are started alike, but for their own folders.
std::string how_settings_differ(const Side& before, Program& old_program, const Side& after,
                                Program& new_program) {
  if (before.launch.launcher != after.launch.launcher) return "the sides have different launchers";
  // A launcher is not traced, so one of the project's own could do anything.
  for (const std::string& word : after.launch.launcher) {
    const fs::path old_file = before.launch.directory / word;
    const fs::path new_file = after.launch.directory / word;
    std::error_code is_none;
    if (fs::is_regular_file(new_file, is_none) && !fs::equivalent(old_file, new_file, is_none))
      return "each side has its own " + word;
  }
  if (old_program.folders().masked(join(before.launch.options.arguments, "\n")) !=
      new_program.folders().masked(join(after.launch.options.arguments, "\n")))
    return "the sides have different arguments";
  for (const Difference& each : differences(old_program.environment(), new_program.environment())) {
    // Both sides may be given one path in today's tree, such as that of a cache.
    if (each.name != "PWD" && each.name != "OLDPWD" &&
        before.launch.variable(each.name) != after.launch.variable(each.name))
      return "the sides have different values of " + each.name;
  }
  for (const auto& [one, other] :
       {std::pair(&old_program, &new_program), {&new_program, &old_program}}) {
    for (const auto& [name, value] : one->environment()) {
      if (!other->environment().contains(name)) return "only one side has " + name;
    }
  }
  return "";
}

std::string readable_name(const Fact& fact, const Program& program) {
  using enum Fact::Kind;
  const std::string image = fact.image.empty() ? "the program" : fact.image;
  switch (fact.kind) {
    case function:
    case data:
    case reachable_data: {
      const binary::Part& part = *program.part_of(fact).part;
      return part.symbol.starts_with("_GLOBAL__sub_I_")
                 ? "the static initialiser of " + std::string(part.source)
                 : short_function_name(demangled(std::string(part.symbol)));
    }
    case spacing:
      return "which variables of " + image + " can share a cache line";
    case leftover:
      return "unnamed data in " + image;
    case header:
      return "the initialisers, libraries or thread-local values of " + image;
    case symbol:
      return "the definition of " + short_function_name(demangled(fact.name));
    case libraries:
      return "a library that is not compared by its functions";
    case variable:
      return "the variable " + fact.name;
    default:
      return program.folders().path_of(fact.name).lexically_normal().lexically_proximate(
          fs::current_path());
  }
}

class CaseSorter {
 public:
  CaseSorter(SideFootprints& before, SideFootprints& after) : old_(before.program()), new_(after) {}

  ChangedCases sort(const std::vector<std::string>& names) && {
    Changes& changes = result_.changes;
    const std::vector<std::string> in_start_up = changes_among(new_.start_up());
    changes.is_in_start_up = !in_start_up.empty();
    if (changes.is_in_start_up) {
      for (const std::string& name : names) result_.changed[name] = in_start_up;
    } else {
      new_.take(names);
      sort_by_footprints(names);
    }
    if (!new_.obstacle().empty()) changes.doubts.push_back(new_.obstacle());
    std::ranges::stable_sort(met_, std::greater(),
                             [&](const auto& each) { return uses_.at(each.first); });
    for (const auto& [name, is_function] : met_)
      (is_function ? changes.functions : changes.others).push_back(name);
    const std::set<std::string>& stamps = new_.program().stamps().found();
    changes.stamps.assign(stamps.begin(), stamps.end());
    return std::move(result_);
  }

 private:
  bool differs(std::uint32_t id) {
    const auto [known, is_new] = differs_.try_emplace(id);
    if (is_new) known->second = !old_.is_true(new_.fact(id));
    return known->second;
  }

  std::vector<std::string> changes_among(const FactIds& ids) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    // What is only near changed code, or bound to it, says less than that code does.
    for (const bool is_vague : {false, true}) {
      if (!names.empty()) break;
      for (const std::uint32_t id : ids) {
        const Fact& fact = new_.fact(id);
        const bool own_vagueness =
            fact.kind >= Fact::Kind::spacing && fact.kind <= Fact::Kind::symbol;
        if (own_vagueness != is_vague || !differs(id)) continue;
        std::string name = readable_name(fact, new_.program());
        if (!seen.insert(name).second) continue;
        if (++uses_[name] == 1) met_.emplace_back(name, fact.kind == Fact::Kind::function);
        names.push_back(std::move(name));
      }
    }
    return names;
  }

  /// The old side was not traced. So where its code differs, all that it may call counts as run.
  std::vector<Program::Located> old_functions(const FactIds& ids) {
    std::vector<Program::Located> functions = new_.functions_in(ids, old_);
    std::set<Program::Located> seen(functions.begin(), functions.end());
    FactIds changed;
    std::ranges::copy_if(ids, std::back_inserter(changed), [&](auto id) { return differs(id); });
    for (std::vector<Program::Located> open = new_.functions_in(changed, old_); !open.empty();) {
      const Program::Located caller = open.back();
      open.pop_back();
      for (const binary::Part* callee : old_.contents_of(caller).callees) {
        if (!seen.insert({caller.image, callee}).second) continue;
        functions.push_back({caller.image, callee});
        open.push_back(functions.back());
      }
    }
    return functions;
  }

  void sort_by_footprints(const std::vector<std::string>& names) {
    footprints::ChangedState state;
    for (const std::string& name : names) {
      std::vector<std::string> before = new_.cases_before(name);
      const Footprint* footprint = new_.find(name);
      if (footprint != nullptr) {
        std::vector<std::string> changes = changes_among(footprint->facts);
        std::ranges::copy(footprint->after, std::back_inserter(before));
        const std::vector<Program::Located> functions =
            new_.functions_in(footprint->facts, new_.program());
        for (const std::string& earlier : state.cases_behind(functions, new_.program())) {
          before.push_back(earlier);
          if (changes.empty()) changes = result_.changed.at(earlier);
        }
        if (changes.empty()) {
          result_.unchanged.insert(name);
          continue;
        }
        result_.changed[name] = std::move(changes);
        state.add_case(name, functions, new_.program());
        state.add_case(name, old_functions(footprint->facts), old_);
      }
      result_.needed.insert(before.begin(), before.end());
    }
  }

  Program& old_;
  SideFootprints& new_;
  ChangedCases result_;
  std::map<std::uint32_t, bool> differs_;
  std::vector<std::pair<std::string, bool>> met_;  ///< The second says that it is a function.
  std::map<std::string, int> uses_;
};

}  // namespace

ChangedCases find_changed_cases(const Side& before, const Side& after,
                                const std::vector<std::string>& names) {
  std::vector<std::string> common = names;
  std::erase_if(common, [&](const std::string& name) {
    return !before.has_case(name) || !after.has_case(name);
  });
  if (common.empty()) return {};
  std::string doubt = footprints::obstacle_of(after);
  if (doubt.empty()) doubt = footprints::obstacle_of(before);
  if (doubt.empty()) {
    show_status("comparing the sides' code");
    SideFootprints& old_prints = *footprints::footprints_of(before);
    SideFootprints& new_prints = *footprints::footprints_of(after);
    doubt = how_settings_differ(before, old_prints.program(), after, new_prints.program());
    if (doubt.empty()) return CaseSorter(old_prints, new_prints).sort(common);
  }
  ChangedCases none;
  none.changes.doubts = {doubt};
  return none;
}

}  // namespace lockstep
