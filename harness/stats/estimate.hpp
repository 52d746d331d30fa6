#pragma once

#include <cstddef>
#include <vector>

namespace lockstep::stats {

/// This is an estimate whose error follows Student's t.
struct Estimate {
  double center = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;  ///< It is 0 if the error is unknown.

  /// Far out, its tails may be this many times as heavy as Student's.
  double tail_excess = 1;

  /// Gives the distance beyond which the error falls, on one side, with probability `tail`.
  double margin(double tail) const;

  /// Gives the sd of one of the `count` values that it was made of.
  double scatter(std::size_t count) const;
};

/// Yuen's t is only approximate. On simulated normal noise, 5 to 32 values pass a level between
/// 0.002 and 0.00001 up to 2.2 times as often as it says.
inline constexpr double tail_excess_of_trimming = 2.5;

/// Gives the 20%-trimmed mean, with its error as in K. Yuen, Biometrika 61, 165 (1974).
Estimate trimmed_mean(std::vector<double> values);

/// The mean of the strata's trimmed means, where value i is of stratum i % `strata`. What tells the
/// strata apart is then no part of the error. Until each has two values, it is the plain mean,
/// with all the spread taken for error.
Estimate stratified_mean(const std::vector<double>& values, int strata);

/// Gives the trimmed mean of each stratum, with the strata as above.
std::vector<double> means_of_strata(const std::vector<double>& values, int strata);

/// Adds independent estimates, with the degrees of freedom of Welch and Satterthwaite.
Estimate sum_of(const Estimate& first, const Estimate& second);

/// Gives the degrees of freedom of the trimmed mean of `count` values.
int trimmed_degrees_of_freedom(int count);

double median(std::vector<double> values);
double interquartile_range(std::vector<double> values);

/// Works from the median absolute deviation, as for normal data.
double standard_error_of_median(std::vector<double> values);

}  // namespace lockstep::stats
