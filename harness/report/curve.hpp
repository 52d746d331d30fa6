#pragma once

#include <string>
#include <vector>

#include "model/curve.hpp"

namespace lockstep::report {

/// "1.8 to 3.0 times slower", "6% to 12% faster"; both ratios are on one side of 1.
std::string describe_ratios(double least, double most);

/// Gives a text such as "1.2 to 5.0 times faster up to 128 KiB, 1.8 to 3.0 times slower from 256
/// KiB".
std::string describe_ranges(const Curve& curve);

/// Gives a sentence on what each loss looks like, and one for each crossover.
std::vector<std::string> explain(const Curve& curve);

}  // namespace lockstep::report
