#include "side/footprints/footprints.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "base/elf.hpp"
#include "base/process/console.hpp"
#include "side/footprints/closure.hpp"
#include "side/footprints/shared_state.hpp"
#include "store/footprint_cache.hpp"
#include "store/locks.hpp"

namespace lockstep::footprints {
namespace {

/// This holds what can change a case's path through its code, and is no fact of a footprint.
std::string key_of(const Side& side, Program& program) {
  const LaunchSpec& launch = side.launch;
  std::string key =
      std::format("{}\n{}\n{}\n{}\n{} {}\n", side.executable.filename().string(),
                  join(launch.launcher, " "), join(launch.options.arguments, " "),
                  describe(side.fingerprint.shape), side.min_time, launch.options.cold_cache);
  for (const auto& [name, value] : side.fingerprint.hardware) key += value + "\n";
  for (const auto& [name, value] : side.fingerprint.software) {
    if (name.starts_with("env.") && !name.ends_with("PATH")) key += name + "=" += value + "\n";
  }
  for (const auto& [name, image] : program.images()) key += name + "\n";
  return program.folders().masked(key);
}

}  // namespace

std::string obstacle_of(const Side& side) {
  const std::string& name = side.launch.name;
  std::error_code elsewhere;

  if (!fs::equivalent(side.launch.worker, side.executable, elsewhere) || !is_elf(side.executable))
    return name + " is a script that starts the real program";
  if (!binary::can_decode(side.executable))
    return name + " is for a processor whose instructions Lockstep cannot read";
  if (!has_elf_section(side.executable, ".symtab")) return name + " is stripped of its symbols";
  if (!has_elf_section(side.executable, ".interp")) return name + " is linked statically";
  return "";
}

SideFootprints::SideFootprints(const Side& side)
    : side_(side), program_(side), key_(key_of(side, program_)) {
  side_.footprints = nullptr;  // Or it would own itself.
  const auto suits = [&](const FootprintSet& set) {
    return std::ranges::all_of(set.start_up,
                               [&](auto id) { return program_.is_true(set.facts[id]); });
  };
  set_ = find_footprints(key_, suits).value_or(FootprintSet());
  truths_.resize(set_.facts.size());
  for (std::uint32_t id = 0; id < set_.facts.size(); ++id) ids_[set_.facts[id]] = id;
  for (std::size_t i = 0; i < set_.cases.size(); ++i) by_name_.emplace(set_.cases[i].name, i);
}

std::optional<Trace> SideFootprints::trace(const std::vector<std::string>& names) {
  if (!obstacle_.empty()) return std::nullopt;
  if (!tracer_) tracer_.emplace(side_, program_);
  Trace trace = tracer_->trace(names);
  if (trace.obstacle.empty()) return trace;
  // A case that crashes may take a rank with it before that has started.
  if (names.empty() || trace.statuses.back() == Status::measured) obstacle_ = trace.obstacle;
  return std::nullopt;
}

std::uint32_t SideFootprints::id_of(Fact fact) {
  fact.digest = program_.digest_of(fact);
  const auto [known, is_new] = ids_.try_emplace(fact, set_.facts.size());
  if (is_new) set_.facts.push_back(std::move(fact));
  truths_.resize(set_.facts.size());
  truths_[known->second] = true;
  return known->second;
}

FactIds SideFootprints::facts_of(const Functions& entered, const std::vector<Fact>& calls,
                                 bool is_start_up) {
  Closure closure(program_);
  if (is_start_up) closure.add_loading();
  for (const Program::Located& function : entered) {
    if (is_start_up || !started_.contains(function)) closure.add(function);
  }
  std::set<std::uint32_t> ids;
  for (const Fact& call : calls) {
    const auto [known, is_new] = ids_of_calls_.try_emplace(call);
    if (is_new) known->second = id_of(call);
    ids.insert(known->second);
    if (call.kind == Fact::Kind::loaded && !std::ranges::contains(set_.start_up, known->second))
      closure.add_data(program_.exports_used_by(program_.folders().path_of(call.name)));
  }
  for (Fact& fact : std::move(closure).facts(!is_start_up)) ids.insert(id_of(std::move(fact)));
  FactIds own;
  std::ranges::set_difference(ids, set_.start_up, std::back_inserter(own));
  return own;
}

const FactIds& SideFootprints::start_up() {
  if (set_.start_up.empty()) {
    show_status("tracing the start-up of " + side_.launch.name);
    if (const std::optional<Trace> start = trace({})) {
      set_.start_up = facts_of(start->entered, start->calls, true);
      save_footprints(key_, set_);
    }
  }
  return set_.start_up;
}

bool SideFootprints::are_true(const FactIds& ids) {
  return std::ranges::all_of(ids, [&](std::uint32_t id) {
    if (!truths_[id]) truths_[id] = program_.is_true(set_.facts[id]);
    return *truths_[id];
  });
}

const Footprint* SideFootprints::find(const std::string& name) {
  const auto [first, end] = by_name_.equal_range(name);
  for (const auto& [own_name, place] : std::ranges::subrange(first, end) | std::views::reverse) {
    if (are_true(set_.cases[place].facts)) return &set_.cases[place];
  }
  return nullptr;
}

const Footprint& SideFootprints::known_part_of(const std::string& name) {
  const Footprint* whole = find(name);
  return whole != nullptr ? *whole : of_cases_not_run_.at(name);
}

void SideFootprints::keep(Footprint footprint, bool has_run) {
  const std::string name = footprint.name;
  if (const Footprint* alone = find(name)) {
    FactIds both;
    std::ranges::set_union(footprint.facts, alone->facts, std::back_inserter(both));
    footprint.facts = both;
  }
  by_name_.erase(name);
  if (!has_run) {
    of_cases_not_run_[name] = std::move(footprint);
    return;
  }
  by_name_.emplace(name, set_.cases.size());
  set_.cases.push_back(std::move(footprint));
  save_now_and_then();
}

void SideFootprints::save_now_and_then() {
  constexpr Seconds between_saves{30};
  if (Clock::now() - last_save_ < between_saves) return;
  save_footprints(key_, set_);
  last_save_ = Clock::now();
}

void SideFootprints::take_one(const std::string& name, const std::vector<std::string>& after) {
  std::vector<std::string> names = after;
  names.push_back(name);
  const std::optional<Trace> run = trace(names);
  keep({name, run ? facts_of(run->entered, run->calls, false) : FactIds(), after},
       run && run->statuses.back() == Status::measured);
}

/// One launch serves them all, so that the earlier cases run only once. It gives false, and keeps
/// nothing, if one of them fails there or the tracer cannot tell them apart.
bool SideFootprints::take_together(const std::vector<std::string>& dependants) {
  const std::set<std::string> wanted(dependants.begin(), dependants.end());
  std::set<std::string> needed = wanted;
  for (const std::string& name : dependants)
    needed.insert(before_[name].begin(), before_[name].end());
  std::vector<std::string> order;
  for (const protocol::CaseEntry& entry : side_.cases) {
    if (needed.contains(entry.name)) order.push_back(entry.name);
  }
  const std::optional<Trace> run = trace(order);
  if (!run || run->by_case.empty()) return false;

  std::map<std::string, Functions> alone;
  for (const std::string& name : order) {
    const std::vector<Program::Located> own = functions_in(known_part_of(name).facts, program_);
    alone[name] = {own.begin(), own.end()};
  }
  Functions only_in_order;  // Any later case may rely on what an earlier one has done with these.
  std::vector<Footprint> taken;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::string& name = order[i];
    const Functions& own = alone.at(name);
    std::ranges::set_difference(run->by_case[i], own,
                                std::inserter(only_in_order, only_in_order.end()));
    if (!wanted.contains(name)) continue;
    if (run->statuses[i] != Status::measured) return false;
    Functions all = only_in_order;
    all.insert(own.begin(), own.end());
    for (const std::string& earlier : before_[name])
      all.insert(alone.at(earlier).begin(), alone.at(earlier).end());
    taken.push_back({name, facts_of(all, run->calls, false), before_[name]});
  }
  for (Footprint& footprint : taken) keep(std::move(footprint), true);
  return true;
}

void SideFootprints::take_after_earlier(const std::vector<std::string>& dependants) {
  // An unlinked program's filter has a limit to its length.
  constexpr std::ptrdiff_t most_together = 250;
  for (auto first = dependants.begin(); first != dependants.end();) {
    const auto end = std::ranges::next(first, most_together, dependants.end());
    const std::vector<std::string> some(std::exchange(first, end), end);
    show_status(std::format("tracing {} of {} again, after those that they depend on",
                            counted(some.size(), "case"), side_.launch.name));
    if (some.size() > 1 && take_together(some)) continue;
    for (const std::string& name : some) take_one(name, before_[name]);
  }
}

void SideFootprints::take(const std::vector<std::string>& names) {
  if (start_up().empty()) return;
  for (const std::uint32_t id : set_.start_up) {
    if (fact(id).kind == Fact::Kind::function) started_.insert(program_.part_of(fact(id)));
  }
  const auto lacks_one = [&](const std::string& name) {
    return find(name) == nullptr && !of_cases_not_run_.contains(name);
  };
  const auto lacking = std::ranges::count_if(names, lacks_one);
  // These launches would disturb another run's measurement as much as a build does.
  const auto host = lacking > 0 ? reserve_host_for(HostUse::measuring) : nullptr;
  const std::size_t known = set_.cases.size();
  std::vector<std::string> dependants;
  SharedState state(program_);
  int taken = 0;
  for (const std::string& name : names) {
    if (lacks_one(name)) {
      show_status(std::format("tracing case {} of {} of {}, once: {}", ++taken, lacking,
                              side_.launch.name, name));
      take_one(name, {});
    }
    const Footprint& own = known_part_of(name);
    const std::vector<std::string>& before = before_[name] =
        state.add_case(name, functions_in(own.facts, program_));
    const auto is_covered = [&](const std::string& each) {
      return std::ranges::contains(own.after, each);
    };
    if (std::ranges::all_of(before, is_covered)) continue;
    if (find(name) != nullptr) {
      dependants.push_back(name);
    } else {  // It may fail again, which would spoil a launch with others.
      take_one(name, before);
    }
  }
  take_after_earlier(dependants);
  if (set_.cases.size() > known) save_footprints(key_, set_);
}

std::vector<Program::Located> SideFootprints::functions_in(const FactIds& ids,
                                                           Program& program) const {
  std::vector<Program::Located> functions;
  for (const std::uint32_t id : ids) {
    if (fact(id).kind != Fact::Kind::function) continue;
    if (const Program::Located each = program.part_of(fact(id)); each.part != nullptr)
      functions.push_back(each);
  }
  return functions;
}

void SideFootprints::add_files(const std::vector<const Footprint*>& cases, UsedFiles& used) {
  std::set<std::uint32_t> ids(set_.start_up.begin(), set_.start_up.end());
  for (const Footprint* each : cases) ids.insert(each->facts.begin(), each->facts.end());
  for (const fs::path& file : program_.linked_files()) {
    if (used.read.insert(file).second) used.run.insert(file);
  }
  for (const std::uint32_t id : ids) {
    using enum Fact::Kind;
    const Fact::Kind kind = fact(id).kind;
    if (kind != input && kind != loaded && kind != output) continue;
    const fs::path file = fs::weakly_canonical(program_.folders().path_of(fact(id).name));
    const bool is_new = (kind == output ? used.written : used.read).insert(file).second;
    if (kind == loaded && is_new) used.run.insert(file);
    if (kind == input) used.run.erase(file);
  }
  for (const fs::path& file : used.written) used.read.erase(file);
}

SideFootprints* footprints_of(const Side& side) {
  if (!side.footprints) return nullptr;
  std::shared_ptr<SideFootprints>& own = *side.footprints;
  if (!own && obstacle_of(side).empty()) own = std::make_shared<SideFootprints>(side);
  return own.get();
}

}  // namespace lockstep::footprints
