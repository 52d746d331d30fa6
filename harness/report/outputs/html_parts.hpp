#pragma once

#include <vector>

#include "report/outputs/markup.hpp"
#include "report/outputs/saved.hpp"

/// The sections of the page, each in a file of its own, and what they share. One that has nothing
/// to show is empty.
namespace lockstep::publish {

Markup cases_section(const Saved& saved);
Markup curves_section(const Saved& saved);
Markup adapters_section(const Saved& saved);
Markup kernels_section(const Saved& saved);
Markup rankings_section(const Saved& saved);
Markup matrix_section(const Saved& saved);
Markup bisect_section(const Saved& saved);
Markup history_section(const Saved& saved);

Markup section(const char* id, const std::string& title, const Markup& content);
Markup folded(const std::string& summary, const Markup& content);

/// `alignment` has '<' or '>' for each column, or '=' for one that holds a bar.
class HtmlTable {
 public:
  HtmlTable(std::string alignment, const std::vector<std::string>& headings);
  void add(const std::vector<Markup>& cells);
  std::size_t size() const { return size_; }

  /// Empty if it has no rows.
  Markup markup() const;

 private:
  Markup row_of(const char* cell_tag, const std::vector<Markup>& cells) const;

  std::string alignment_;
  Markup head_;
  Markup body_;
  std::size_t size_ = 0;
};

/// The verdict's word after its symbol, so that no colour is needed to tell it.
Markup badge(const std::string& verdict);

/// A class for the verdict, and "" for any other word.
std::string style_for(const std::string& verdict);

/// From `from` to `to`, as fractions of the room there is.
Markup bar(double from, double to, const std::string& style);

/// A bar from the left, with its figure beside it.
Markup labelled_bar(double share, const std::string& style, const std::string& figure);

/// A table of names with their old and new values.
Markup differences_table(const Json& differences);

}  // namespace lockstep::publish
