#include "report/document.hpp"

namespace lockstep::report {

TableCell TableCell::of(Verdict verdict, bool counts) {
  TableCell cell = in_color(std::string(to_string(verdict)), verdict);
  if (!counts) cell.aside = "does not count";
  return cell;
}

TableCell TableCell::of(const Finding& row) {
  return row.is_unchanged ? in_color("unchanged", row.verdict) : of(row.verdict, row.gates);
}

TableCell TableCell::in_color(std::string words, std::optional<Verdict> verdict) {
  TableCell cell(std::move(words));
  cell.tone = verdict;
  return cell;
}

TableCell TableCell::with_bar(double share, const std::string& style) const {
  TableCell cell = *this;
  cell.tracks.push_back({{0, share, style}});
  return cell;
}

}  // namespace lockstep::report
