#include "side/footprints/closure.hpp"

#include <map>

#include "base/text.hpp"

namespace lockstep::footprints {

void Closure::add_data(const std::vector<Program::Located>& parts) {
  for (const Program::Located& each : parts) {
    if (!each.part->is_function) add(each);
  }
}

void Closure::add_loading() {
  facts_.push_back({Kind::libraries, "", "", ""});
  std::set<fs::path> others = program_.linked_files();
  for (auto& [name, image] : program_.images()) {
    others.erase(image.file().path());
    facts_.push_back({Kind::header, name, "", ""});
    follow(name, image.header(), true);
    for (const binary::Part* part : image.run_by_loader()) add({&name, part});
    for (const binary::Part* part : image.unreferenced_data()) add({&name, part}, false);
    for (const std::string& run : image.leftovers())
      facts_.push_back({Kind::leftover, name, run, ""});
  }
  for (const fs::path& library : others) add_data(program_.exports_used_by(library));
}

std::vector<Fact> Closure::facts(bool with_spacing) && {
  std::map<std::string, std::set<std::string>> variables;
  while (!open_.empty()) {
    const auto [next, is_needed] = open_.back();
    open_.pop_back();
    if (seen_.contains({next, true}) || !seen_.insert({next, is_needed}).second) continue;
    const Kind sure_kind = next.part->is_function ? Kind::function : Kind::data;
    facts_.push_back(
        {is_needed ? sure_kind : Kind::reachable_data, *next.image, next.part->name, ""});
    follow(*next.image, program_.contents_of(next), is_needed);
    if (is_needed && next.part->is_variable) variables[*next.image].insert(next.part->name);
  }
  for (const auto& [image, names] : variables) {
    if (with_spacing)
      facts_.push_back({Kind::spacing, image, join({names.begin(), names.end()}, "\n"), ""});
  }
  return std::move(facts_);
}

void Closure::follow(const std::string& image, const binary::Contents& contents, bool is_needed) {
  for (const binary::Part* part : contents.needs) open_.push_back({{&image, part}, is_needed});
  if (!is_needed) return;
  for (const binary::Part* part : contents.nearby) open_.push_back({{&image, part}, false});
  for (const std::string& symbol : contents.symbols) {
    if (!symbols_.insert(symbol).second) continue;
    facts_.push_back({Kind::symbol, "", symbol, ""});
    for (const Program::Located& each : program_.exported_as(symbol)) {
      if (!each.part->is_function) open_.emplace_back(each, true);
    }
  }
}

}  // namespace lockstep::footprints
