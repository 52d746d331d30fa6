#include "report/outputs/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace lockstep::report {
namespace {

constexpr double chart_width = 880;
constexpr double chart_height = 300;
constexpr double left = 64;
constexpr double right = chart_width - 12;
constexpr double top = 44;
constexpr double bottom = chart_height - 28;

std::string px(double value) {
  return std::format("{:.1f}", value);
}

Markup label(double x, double y, const std::string& style, const std::string& words) {
  return element("text", {{"x", px(x)}, {"y", px(y)}, {"class", style}}, words);
}

/// Round numbers, about five of them.
std::vector<double> ticks_between(double low, double high) {
  std::vector<double> ticks;
  const double decades = std::log10(high / low);
  if (decades < 0.8) {
    double step = std::pow(10, std::floor(std::log10((high - low) / 3)));
    for (const double factor : {2.0, 2.5}) step *= (high - low) / step > 7 ? factor : 1;
    for (auto i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i) {
      ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
  }
  const int stride = static_cast<int>(std::ceil(decades / 7));
  for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high);
       power += stride) {
    for (const double multiple : {1, 2, 5}) {
      const double tick = multiple * std::pow(10, power);
      if (tick >= low && tick <= high && (multiple == 1 || decades < 3)) ticks.push_back(tick);
    }
  }
  return ticks;
}

class Plot {
 public:
  Plot(std::vector<std::string> labels, const std::vector<double>& figures, std::string unit);

  void shade(double first, double last, const std::string& verdict, const std::string& caption);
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

Plot::Plot(std::vector<std::string> labels, const std::vector<double>& figures, std::string unit)
    : labels_(std::move(labels)), unit_(std::move(unit)) {
  std::vector<double> shown = figures;
  std::erase_if(
      shown, [](double figure) { return std::isnan(figure) || figure <= 1e-30 || figure >= 1e30; });
  if (!shown.empty()) {
    low_ = std::ranges::min(shown);
    high_ = std::ranges::max(shown);
  }
  const double margin = std::max(1.02, std::pow(high_ / low_, 0.06));
  low_ /= margin;
  high_ *= margin;
}

double Plot::x_of(double place) const {
  const auto places = static_cast<double>(std::max<std::size_t>(labels_.size(), 1));
  return left + (right - left) * std::clamp((place + 0.5) / places, 0.0, 1.0);
}

double Plot::y_of(double figure) const {
  return bottom - (bottom - top) * std::log(figure / low_) / std::log(high_ / low_);
}

void Plot::shade(double first, double last, const std::string& verdict,
                 const std::string& caption) {
  const double from = x_of(first - 0.5);
  const double width = std::max(3.0, x_of(last + 0.5) - from);
  shades_ += element("rect",
                     {{"x", px(from)},
                      {"y", px(top)},
                      {"width", px(width)},
                      {"height", px(bottom - top)},
                      {"class", "shade " + verdict}},
                     tag("title", caption));
  // Neighbours take different lines, so that their captions do not meet.
  const double half = 3.6 * static_cast<double>(caption.size());
  const double x = std::max(left + 60 + half, std::min(from + width / 2, right - half));
  if (captions_ < 4)
    shades_ += label(x, top - 6 - 17 * (captions_++ % 2), "middle caption " + verdict, caption);
}

void Plot::plot(const std::vector<double>& figures, const std::string& style) {
  constexpr std::size_t max_marks = 40;
  std::string line;
  std::string marks;
  bool joined = false;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const bool is_shown = figures[i] >= low_ && figures[i] <= high_;
    if (is_shown) {
      const std::string point = px(x_of(static_cast<double>(i))) + " " + px(y_of(figures[i]));
      line += (joined ? "L" : "M") + point;
      marks += "M" + point + "h.01";
    }
    joined = is_shown;
  }
  if (style != "dots") plots_ += element("path", {{"class", "line " + style}, {"d", line}});
  if (style == "dots" || (style != "level" && figures.size() <= max_marks)) {
    plots_ += element("path", {{"class", "marks " + style}, {"d", marks}});
  }
}

Markup Plot::axes() const {
  Markup all = label(4, top - 10, "unit", unit_);
  for (const double tick : ticks_between(low_, high_)) {
    all += element(
        "path", {{"class", "grid"}, {"d", std::format("M{} {}H{}", left, px(y_of(tick)), right)}});
    all += label(left - 8, y_of(tick) + 4, "end", std::format("{:.6g}", tick));
  }
  constexpr std::size_t max_labels = 12;
  const std::size_t stride = (labels_.size() + max_labels - 1) / max_labels;
  for (std::size_t i = stride / 2 * (stride > 3 ? 1 : 0); i < labels_.size(); i += stride) {
    all += label(x_of(static_cast<double>(i)), bottom + 19, "middle", labels_[i]);
  }
  return all;
}

Markup Plot::svg(const std::string& description) const {
  return element("svg",
                 {{"viewBox", std::format("0 0 {} {}", chart_width, chart_height)},
                  {"class", "chart"},
                  {"role", "img"},
                  {"aria-label", description}},
                 shades_ + axes() + plots_);
}

}  // namespace

Markup to_svg(const Chart& chart) {
  std::vector<double> all;
  for (const Chart::Series& series : chart.series) all.append_range(series.figures);
  Plot plot(chart.labels, all, chart.unit);
  for (const auto& [first, last, verdict, caption] : chart.shades)
    plot.shade(first, last, std::string(to_string(verdict)), symbol_of(verdict) + caption);
  for (const Chart::Series& series : chart.series) plot.plot(series.figures, series.style);
  return plot.svg(chart.title);
}

std::string symbol_of(const std::optional<Verdict>& verdict) {
  constexpr std::array symbols = {"✕ ", "▲ ", "? ", "▼ ", "= ", "", ""};
  return verdict ? symbols.at(static_cast<std::size_t>(*verdict)) : "";
}

}  // namespace lockstep::report
