#pragma once

#include <string>
#include <vector>

#include "report/outputs/markup.hpp"

namespace lockstep::publish {

/// Figures over evenly spaced places, such as message sizes or runs, as SVG. The scale is
/// logarithmic, so that equal ratios look equal.
class Chart {
 public:
  /// `labels` has one for each place; as many as fit are shown.
  Chart(std::vector<std::string> labels, const std::vector<double>& figures, std::string unit);

  /// Places from `first` to `last`, in the style of a verdict.
  void shade(double first, double last, const std::string& verdict, const std::string& caption);

  /// A figure that is not positive leaves a gap. `style` is old, new, level or dots.
  void plot(const std::vector<double>& figures, const std::string& style);

  Markup svg(const std::string& description) const;

 private:
  double x_of(double place) const;
  double y_of(double figure) const;
  Markup axes() const;

  std::vector<std::string> labels_;
  std::string unit_;
  double low_ = 1;
  double high_ = 1;
  Markup shades_;
  Markup plots_;
  int captions_ = 0;
};

}  // namespace lockstep::publish
