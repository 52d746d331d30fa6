#include "search/pursuit.hpp"

#include <algorithm>
#include <cmath>

#include "search/order.hpp"

namespace lockstep::search {
namespace {

using Purpose = Question::Purpose;
using Kind = Finding::Kind;

/// Beside a large shift, far smaller ones are mostly code layout, and each would cost many builds.
constexpr double least_share = 0.05;

/// How far to step inwards from a broken end of a branch before giving the branch up.
constexpr std::size_t most_broken_at_end = 4;

}  // namespace

Pursuit::Pursuit(const Course& course, Notebook& notebook, Bisection& bisection,
                 const std::vector<std::string>& moved, const Shift& total)
    : course_(course),
      notebook_(notebook),
      bisection_(bisection),
      moved_(moved),
      total_(total),
      least_step_(std::max({total.threshold, least_share * total.size, notebook.resolution()})) {}

bool Pursuit::is_explained() const {
  double size = 0;
  double high = 0;
  for (const Finding& finding : bisection_.findings) {
    const auto shift = std::ranges::find(finding.shifts, total_.name, &Shift::name);
    const bool led_there = shift == finding.shifts.begin();
    if (shift == finding.shifts.end() || (!led_there && shift->verdict != Verdict::slower))
      continue;
    size += shift->size;
    high += shift->high;
  }
  return size > 0 && (total_.size - size < least_step_ || total_.low < high);
}

double Pursuit::explore(const Line& line, const std::string& merge) {
  const std::optional<Stretch> stretch = usable_part(line);
  if (!stretch) return 0;
  const bool whole = &line == &course_.routes.back();
  const Shift shift = whole ? total_ : ask(Purpose::ends, *stretch).front();
  if (shift.verdict != Verdict::slower) return 0;

  Walk walk{merge, {}};
  narrow(*stretch, shift.size, walk);
  std::ranges::sort(walk.parts, {}, [](const Part& part) { return part.stretch.data(); });
  double found = 0;
  for (auto first = walk.parts.begin(); first != walk.parts.end();) {
    const auto step = std::ranges::find_if(first, walk.parts.end(), &Part::found);
    found += weigh_remainder({first, step}, merge);
    if (step == walk.parts.end()) break;
    found += step->shift.size;
    first = step + 1;
  }
  return found;
}

std::optional<Pursuit::Stretch> Pursuit::usable_part(const Line& line) {
  Stretch stretch = line;
  while (stretch.size() > 1 && line.size() - stretch.size() <= most_broken_at_end) {
    const auto first = notebook_.trouble_with(stretch.front().id);
    const auto last = notebook_.trouble_with(stretch.back().id);
    if (!first || !last) {
      for (const Stop& end : {stretch.front(), stretch.back()}) bisection_.wanted.push_back(end.id);
      want_unbuilt(stretch);
      break;
    }
    if (first->empty() && last->empty()) return stretch;
    stretch = first->empty() ? stretch.first(stretch.size() - 1) : stretch.subspan(1);
  }
  return std::nullopt;
}

bool Pursuit::narrow(Stretch stretch, double size, Walk& walk) {
  // A step near the threshold must not be lost because one reading of it falls just short.
  const double boundary = std::clamp(size * 2 / 3, least_step_ * 2 / 3, least_step_);
  auto halves = halve(stretch, boundary);
  if (!halves) return confirm(stretch, walk);

  std::ranges::sort(*halves, {}, [](const Part& half) { return -half.shift.size; });
  bool found = false;
  for (const Part& half : *halves) {
    const bool may_hold_it = half.shift.high >= boundary && !found;
    if (half.shift.size >= boundary || may_hold_it) {
      found = narrow(half.stretch, half.shift.size, walk) || found;
    } else {
      walk.parts.push_back(half);
    }
  }
  return found;
}

std::optional<std::array<Pursuit::Part, 2>> Pursuit::halve(Stretch stretch, double boundary) {
  const std::string& low = stretch.front().id;
  const std::string& high = stretch.back().id;
  const std::string key = low + " " + high + " " + total_.name;
  std::vector<std::size_t> places = places_to_cut(0, stretch.size() - 1);
  std::ranges::stable_partition(places, [&, earlier = notebook_.middle_of(key)](std::size_t place) {
    return stretch[place].id == earlier;
  });

  for (const std::size_t place : places) {
    const std::string& middle = stretch[place].id;
    if (failures_.contains(middle) || notebook_.trouble_with(middle) != "") continue;
    notebook_.note_middle(key, middle);
    // Both halves are measured, so that two steps show as two, and one bad reading cannot mislead.
    std::array<Part, 2> halves = {{{stretch.first(place + 1), {}}, {stretch.subspan(place), {}}}};
    const auto measured = [&](Part& half) {
      const Question question{
          Purpose::half, half.stretch.front().id, half.stretch.back().id, {total_.name}, boundary};
      half.shift = notebook_.ask(question, {low, high}).front();
      if (!half.shift.is_measured()) failures_[middle] = "does not run: " + half.shift.reason;
      return half.shift.is_measured();
    };
    if (measured(halves[0]) && measured(halves[1])) return halves;
  }
  return std::nullopt;
}

bool Pursuit::confirm(Stretch stretch, Walk& walk) {
  const std::vector<Shift> shifts = ask(Purpose::confirmation, stretch);
  const Shift& shift = shifts.front();
  const bool found = shift.verdict <= Verdict::undecided;
  walk.parts.push_back({stretch, shift, found});
  if (!found) return false;

  if (want_unbuilt(stretch)) {
    report(Kind::unbuilt, stretch, shifts, walk.merge);
  } else if (shift.verdict != Verdict::slower) {
    report(Kind::unconfirmed, stretch, shifts, walk.merge);
  } else if (stretch.size() > 2 || !lies_in_branches(stretch, shift.size)) {
    report(Kind::step, stretch, shifts, walk.merge);
  }
  return true;
}

/// A merge is itself to blame if its branches are not: two changes may only be slow together.
bool Pursuit::lies_in_branches(Stretch step, double size) {
  double found = 0;
  const std::size_t known = bisection_.findings.size();
  for (const Line& branch : course_.branches(step.front(), step.back())) {
    found += explore(branch, step.back().id);
  }
  const auto inside = std::span(bisection_.findings).subspan(known);
  const bool only_doubts =
      !inside.empty() &&
      std::ranges::count(inside, Kind::unconfirmed, &Finding::kind) == std::ssize(inside);
  return found > size / 2 && !only_doubts;
}

/// `parts` lie side by side, and none holds a step.
double Pursuit::weigh_remainder(std::span<const Part> parts, const std::string& merge) {
  double sum = 0;
  for (const Part& part : parts) sum += part.shift.size;
  if (sum < least_step_ * 2 / 3) return 0;

  const auto is_flat = [&](const Part& part) { return part.shift.size < least_step_ / 8; };
  while (parts.size() > 1 && is_flat(parts.front())) parts = parts.subspan(1);
  while (parts.size() > 1 && is_flat(parts.back())) parts = parts.first(parts.size() - 1);
  const Stretch stretch(parts.front().stretch.data(), &parts.back().stretch.back() + 1);
  const std::vector<Shift> shifts = ask(Purpose::remainder, stretch);
  if (shifts.front().verdict != Verdict::slower || shifts.front().size < least_step_) return 0;

  const bool steps_ruled_out =
      stretch.size() > 2 &&
      std::ranges::all_of(parts, [&](const Part& part) { return part.shift.high < least_step_; });
  report(steps_ruled_out ? Kind::creep : Kind::unconfirmed, stretch, shifts, merge);
  return shifts.front().size;
}

void Pursuit::report(Kind kind, Stretch stretch, std::vector<Shift> shifts,
                     const std::string& merge) {
  Finding finding{kind, stretch.front().id, stretch.back().id, {}, std::move(shifts), least_step_,
                  merge};
  for (const Stop& stop : stretch.subspan(1)) {
    Suspect& suspect = finding.suspects.emplace_back(Suspect{stop.change, stop.undone});
    if (kind != Kind::step) continue;
    suspect.trouble = failures_.contains(stop.id) ? failures_.at(stop.id)
                                                  : notebook_.trouble_with(stop.id).value_or("");
  }
  const auto same = std::ranges::find_if(bisection_.findings, [&](const Finding& other) {
    return other.from == finding.from && other.to == finding.to;
  });
  if (same == bisection_.findings.end()) {
    bisection_.findings.push_back(std::move(finding));
  } else if (same->kind == Kind::unconfirmed) {
    *same = std::move(finding);
  }
}

/// Only for a stretch whose stops are all broken or cannot be built, so that it builds none.
bool Pursuit::want_unbuilt(Stretch stretch) {
  bool any = false;
  for (const std::size_t place : coarse_to_fine(0, stretch.size() - 1)) {
    const std::string& id = stretch[place].id;
    if (notebook_.trouble_with(id)) continue;
    any = true;
    if (std::ranges::count(bisection_.wanted, id) == 0) bisection_.wanted.push_back(id);
  }
  return any;
}

/// Of all the cases that moved, with this one first.
std::vector<Shift> Pursuit::ask(Purpose purpose, Stretch stretch) {
  std::vector<Shift> shifts =
      notebook_.ask({purpose, stretch.front().id, stretch.back().id, moved_});
  std::ranges::stable_partition(shifts,
                                [&](const Shift& shift) { return shift.name == total_.name; });
  return shifts;
}

}  // namespace lockstep::search
