#include "side/footprints/shared_state.hpp"

namespace lockstep::footprints {

namespace {

struct Use {
  binary::Parts stored;
  binary::Parts only_read;  ///< A case that stores to a variable is taken to set it up for itself.
};

Use use_by(const std::vector<Program::Located>& functions, Program& program) {
  Use use;
  for (const Program::Located& function : functions) {
    const binary::Contents& contents = program.contents_of(function);
    use.only_read.insert(contents.needs.begin(), contents.needs.end());
    use.stored.insert(contents.stores.begin(), contents.stores.end());
  }
  for (const binary::Part* variable : use.stored) use.only_read.erase(variable);
  return use;
}

}  // namespace

std::vector<std::string> SharedState::add_case(const std::string& name,
                                               const std::vector<Program::Located>& functions) {
  const Use use = use_by(functions, program_);
  std::set<std::size_t> before;
  for (const binary::Part* variable : use.only_read) {
    if (!storers_.contains(variable)) continue;
    for (const std::size_t earlier : storers_.at(variable)) {
      if (before.insert(earlier).second)
        before.insert(before_[earlier].begin(), before_[earlier].end());
    }
  }
  for (const binary::Part* variable : use.stored) storers_[variable].push_back(names_.size());
  names_.push_back(name);
  before_.push_back(before);

  std::vector<std::string> names;
  names.reserve(before.size());
  for (const std::size_t earlier : before) names.push_back(names_[earlier]);
  return names;
}

void ChangedState::add_case(const std::string& name, const std::vector<Program::Located>& functions,
                            Program& program) {
  for (const Program::Located& function : functions) {
    const binary::Contents& contents = program.contents_of(function);
    for (const binary::Parts* variables : {&contents.stores, &contents.exposed}) {
      for (const binary::Part* variable : *variables)
        writers_[variable->name][function.part->name].insert(name);
    }
  }
}

std::set<std::string> ChangedState::cases_behind(const std::vector<Program::Located>& functions,
                                                 Program& program) const {
  if (writers_.empty()) return {};
  std::set<std::string_view> own;
  for (const Program::Located& function : functions) own.insert(function.part->name);
  std::set<std::string> cases;
  for (const binary::Part* variable : use_by(functions, program).only_read) {
    if (!writers_.contains(variable->name)) continue;
    for (const auto& [function, names] : writers_.at(variable->name)) {
      if (!own.contains(function)) cases.insert(names.begin(), names.end());
    }
  }
  return cases;
}

}  // namespace lockstep::footprints
