#include "formats/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "model/rules.hpp"

namespace lockstep::readers {

void ProfileTable::add(std::size_t line, std::string_view kind, std::string_view name,
                       Printed seconds) {
  // The name of a kernel's template may be pages long.
  constexpr std::size_t longest = 1000;
  std::string whole = std::string(kind).append("/").append(name.substr(0, longest));
  if (name.size() > longest) whole += "... " + digest(name);
  add_named(line, std::move(whole), seconds);
}

void ProfileTable::add_total(std::size_t line, std::string_view name, Printed seconds) {
  add_named(line, std::string(name), seconds);
  has_total_ = has_total_ || seconds.value > 0;
}

void ProfileTable::add_kernel(std::size_t line, std::string_view name, Printed seconds,
                              double percent) {
  constexpr double rounding = 0.051;
  add(line, "kernel", name, seconds);
  percent_ += percent + rounding;
}

void ProfileTable::add_named(std::size_t line, std::string name, Printed seconds) {
  if (seconds.value == 0) return;  // It is below the last digit.
  const auto [place, is_new] = places_.try_emplace(name, parts_.size());
  if (is_new) parts_.push_back({line, std::move(name), {}});
  Printed& sum = parts_[place->second].seconds;
  sum = {sum.value + seconds.value, std::hypot(sum.step, seconds.step)};
}

void ProfileTable::close(RunBuilder& builder) {
  constexpr double min_share = 0.005;
  if (percent_ >= 100 && parts_.size() > 1) {
    Printed sum;
    for (const Part& part : parts_) sum.value += part.seconds.value;
    add_total(parts_.front().line, "all kernels", sum);
  }
  double whole = 0;
  for (const Part& part : parts_) whole = std::max(whole, part.seconds.value);
  builder.begin_run(true);
  if (has_total_) builder.saw_profile();
  for (Part& part : parts_) {
    part.seconds.timed_seconds = part.seconds.value;
    Workload* first = builder.add({part.line, part.name}, {"time", "s"}, part.seconds);
    // A kernel of microseconds may double by chance, and it would not matter.
    const double threshold = min_share * whole / part.seconds.value;
    if (first != nullptr && threshold > own_threshold(part.name, *first))
      first->threshold = std::min(threshold, 1e6);
  }
  *this = {};
}

}  // namespace lockstep::readers
