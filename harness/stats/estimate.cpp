#include "stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace lockstep::stats {
namespace {

using Strata = std::vector<std::vector<double>>;

Strata split_into(const std::vector<double>& values, int strata) {
  Strata parts(strata);
  for (std::size_t i = 0; i < values.size(); ++i) parts[i % strata].push_back(values[i]);
  return parts;
}

Estimate plain_mean(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double center = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count < 2) return {center, 0, 0};
  double squares = 0;
  for (const double value : values) squares += (value - center) * (value - center);
  return {center, std::sqrt(squares / count / (count - 1)), count - 1};
}

}  // namespace

double Estimate::margin(double tail) const {
  if (degrees_of_freedom < 1) return std::numeric_limits<double>::infinity();
  // Boost's default works in long double, which is several times as slow.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDouble> student(degrees_of_freedom);
  return standard_error * quantile(complement(student, tail));
}

double Estimate::scatter(std::size_t count) const {
  return standard_error * std::sqrt(static_cast<double>(count));
}

int trimmed_degrees_of_freedom(int count) {
  return count - 2 * (count / 5) - 1;
}

Estimate trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const int count = static_cast<int>(values.size());
  const int kept = trimmed_degrees_of_freedom(count) + 1;
  const auto first = values.begin() + count / 5;
  const auto last = first + kept;
  const double center = std::accumulate(first, last, 0.0) / kept;
  if (kept < 2) return {center, 0, 0};

  std::fill(values.begin(), first, *first);
  std::fill(last, values.end(), *(last - 1));
  const double winsorized_mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values)
    squares += (value - winsorized_mean) * (value - winsorized_mean);
  return {center, std::sqrt(squares / kept / (kept - 1)), kept - 1.0, tail_excess_of_trimming};
}

Estimate stratified_mean(const std::vector<double>& values, int strata) {
  if (strata == 1) return trimmed_mean(values);
  if (std::ssize(values) < 2L * strata) return plain_mean(values);
  const Strata parts = split_into(values, strata);

  Estimate mean;
  for (const std::vector<double>& part : parts) {
    const Estimate own = trimmed_mean(part);
    mean.center += own.center / strata;
    mean.standard_error = std::hypot(mean.standard_error, own.standard_error / strata);
    mean.degrees_of_freedom += own.degrees_of_freedom;
    mean.tail_excess = own.tail_excess;
  }
  return mean;
}

std::vector<double> means_of_strata(const std::vector<double>& values, int strata) {
  std::vector<double> means(strata);
  std::ranges::transform(split_into(values, strata), means.begin(),
                         [](const std::vector<double>& part) { return trimmed_mean(part).center; });
  return means;
}

Estimate sum_of(const Estimate& first, const Estimate& second) {
  Estimate sum{first.center + second.center,
               std::hypot(first.standard_error, second.standard_error),
               std::min(first.degrees_of_freedom, second.degrees_of_freedom),
               std::max(first.tail_excess, second.tail_excess)};
  if (sum.degrees_of_freedom < 1 || sum.standard_error == 0) return sum;
  const auto share = [&](const Estimate& part) {
    return std::pow(part.standard_error / sum.standard_error, 4) / part.degrees_of_freedom;
  };
  sum.degrees_of_freedom = std::max(sum.degrees_of_freedom, 1 / (share(first) + share(second)));
  return sum;
}

double median(std::vector<double> values) {
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, upper);
  return values.size() % 2 == 1 ? *upper : (*std::max_element(values.begin(), upper) + *upper) / 2;
}

double interquartile_range(std::vector<double> values) {
  return boost::math::statistics::interquartile_range(values);
}

double standard_error_of_median(std::vector<double> values) {
  constexpr double deviation_to_error = 1.4826 * 1.2533;
  const double center = median(values);
  for (double& value : values) value = std::abs(value - center);
  return deviation_to_error * median(values) / std::sqrt(static_cast<double>(values.size()));
}

}  // namespace lockstep::stats
