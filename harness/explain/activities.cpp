#include "explain/activities.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "base/process/pattern.hpp"
#include "base/symbols.hpp"

namespace lockstep::explain {
namespace {

struct NameRule {
  Activity activity;
  std::function<bool(const std::string&)> matches;
};

/// The first that matches a function's name holds.
const std::vector<NameRule>& activity_rules() {
  const auto rule = [](Activity activity, const char* pattern) {
    return NameRule{std::move(activity), searcher_for("a rule", pattern)};
  };
  static const std::vector<NameRule> rules = {
      rule({"lock", "locks"},
           "^(pthread_(mutex|spin|rwlock)_|GOMP_(critical|atomic)|omp_(un)?set_lock|__kmpc_"
           "critical)"),
      rule(waiting(),
           "(^| in "
           ")lib(gomp|omp|iomp5|cuda|amdhip64)$|^(sched_yield|(clock_nano|nano|u)?sleep|e?poll|"
           "pthread_(cond|barrier)_|sem_|"
           "std::condition_variable)|^Kokkos::Impl::.*(spinwait|_yield|HostBarrier)"),
      rule({"fence", "fences", "fence/"}, "^Kokkos::[^<]*fence"),
      rule({"deep_copy", "deep copies", "copy/"}, "^Kokkos::.*(deep_?copy|DeepCopy|ViewCopy)"),
      rule({"strings", "building strings"},
           "^std::(string::|to_string|operator[+]<char>|basic_o?stringstream)"),
      rule({"allocation", "allocations", "heap/"},
           "^(operator "
           "(new|delete)|Kokkos::[^<]*(SharedAllocation(Record|Header)|Space::(impl_)?(de)?"
           "allocate))")};
  return rules;
}

const Activity* activity_named(const std::string& function) {
  static std::map<std::string, const Activity*> known;
  const auto [entry, is_new] = known.try_emplace(function);
  if (!is_new) return entry->second;
  const auto rule = std::ranges::find_if(
      activity_rules(), [&](const NameRule& each) { return each.matches(function); });
  return entry->second = rule == activity_rules().end() ? nullptr : &rule->activity;
}

const Activity& activity_of_kind(std::string_view kind) {
  return std::ranges::find(
             activity_rules(), kind,
             [](const NameRule& rule) -> std::string_view { return rule.activity.kind; })
      ->activity;
}

}  // namespace

Activity waiting() {
  return {"waiting", "waiting"};
}

const std::string& function_name(const CodePlace& place) {
  static std::map<std::pair<std::string, std::string>, std::string> known;
  std::string& name = known[{place.library, place.symbol}];
  if (!name.empty()) return name;
  std::string library = fs::path(place.library).filename();
  library = library.substr(0, library.find(".so"));
  const std::string plain = demangled(place.symbol);
  name = place.symbol.empty()
             ? "unnamed code"
             : short_function_name(
                   plain == place.symbol ? plain.substr(0, plain.find_first_of(".@")) : plain);
  return name += library.empty() ? "" : " in " + library;
}

Activity activity_of(const StackSample& sample, const std::string& label) {
  if (sample.call == "heap/") return activity_of_kind("allocation");
  if (!sample.call.empty())
    return {"mpi", sample.call.substr(sample.call.find('/') + 1), sample.call};
  const std::string& name = function_name(sample.place);
  if (const Activity* activity = activity_named(name)) return *activity;
  if (const auto labelled = activity_of_label(label); labelled && labelled->kind != "kernel")
    return *labelled;
  if (sample.caller.symbol.empty()) return {"function", name};
  const std::string& caller = function_name(sample.caller);
  if (const Activity* served = activity_named(caller); served != nullptr && !served->is_waiting())
    return *served;

  return {"function", sample.place.symbol.empty() ? name + ", called from " + caller : name};
}

bool is_called_from_outside(const StackSample& sample, const Activity& activity) {
  if (sample.caller.symbol.empty()) return false;
  const Activity* callers = activity_named(function_name(sample.caller));
  return callers == nullptr || *callers != activity;
}

std::optional<Activity> activity_of_label(const std::string& label) {
  if (label == "copy/" || label.starts_with("kernel/Kokkos::ViewCopy"))
    return activity_of_kind("deep_copy");
  if (label == "fence/") return activity_of_kind("fence");
  if (label.starts_with("kernel/"))
    return Activity{"kernel", label.substr(label.find('/') + 1), label};
  return std::nullopt;
}

}  // namespace lockstep::explain
