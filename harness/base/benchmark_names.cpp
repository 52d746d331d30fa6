#include "base/benchmark_names.hpp"

#include <cstdlib>
#include <string_view>

namespace lockstep {
namespace {

constexpr std::string_view iterations_label = "/iterations:";

std::optional<double> number_after(std::string_view label, const std::string& name) {
  const std::size_t at = name.rfind(label);
  if (at == std::string::npos) return std::nullopt;
  return std::strtod(&name[at + label.size()], nullptr);
}

}  // namespace

std::optional<double> own_min_time(const std::string& name) {
  return number_after("/min_time:", name);
}

std::optional<double> own_iterations(const std::string& name) {
  return number_after(iterations_label, name);
}

std::string with_own_iterations(std::string name, std::int64_t iterations) {
  const std::size_t label = name.rfind(iterations_label);
  if (label == std::string::npos) return name;
  const std::size_t begin = label + iterations_label.size();
  return name.replace(begin, name.find('/', begin) - begin, std::to_string(iterations));
}

bool has_own_warm_up(const std::string& name) {
  return number_after("/min_warmup_time:", name).has_value();
}

bool is_timed_manually(const std::string& name) {
  return name.find("/manual_time") != std::string::npos;
}

bool is_timed_by_cpu(const std::string& name) {
  return name.find("/real_time") == std::string::npos && !is_timed_manually(name);
}

}  // namespace lockstep
