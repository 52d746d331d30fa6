#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/answer.hpp"
#include "model/finding.hpp"

/// A report, before it is given the form of a terminal, a page or Markdown. All its strings are
/// plain text.
namespace lockstep::report {

/// This says where a part is shown. Each output takes it down to its own level.
enum class Detail {
  summary,  ///< It is shown everywhere.
  normal,   ///< It is shown in the terminal and on the page.
  page,     ///< It is shown on the page.
  folded    ///< On the page, once the reader opens it.
};

struct Paragraph {
  enum class Kind {
    plain,
    item,      ///< It stands under its section's title.
    heading,   ///< It is an item over a table.
    property,  ///< It is an item whose lead is a name, and whose text is that name's value.
    note       ///< It is set apart.
  };

  std::string text;
  Kind kind = Kind::plain;
  Detail detail = Detail::normal;
  std::string lead{};  ///< It stands in bold, before the text.
};

/// These are lines of shell, or other text to copy.
struct CodeBlock {
  std::string text;
  Detail detail = Detail::summary;
  bool is_indented = false;
  std::string language = "sh";
};

/// From `from` to `to`, as fractions of the room there is. Its style is a verdict, "old" or "new".
struct Bar {
  double from;
  double to;
  std::string style;
};

struct TableCell {
  TableCell(std::string words = "") : text(std::move(words)) {}  // NOLINT(*-explicit-*)
  TableCell(const char* words) : text(words) {}                  // NOLINT(*-explicit-*)

  /// Gives the verdict's word, in its colour if it counts.
  static TableCell of(Verdict verdict, bool counts = true);

  /// Does that for a row, which may be `unchanged`.
  static TableCell of(const Finding& row);

  /// Gives other words in that colour.
  static TableCell in_color(std::string words, std::optional<Verdict> verdict);

  /// Gives it with one more bar from the left, under any that it has.
  TableCell with_bar(double share, const std::string& style) const;

  std::string text;
  std::optional<Verdict> tone;
  std::string aside;                     ///< This says what a terminal shows by the lack of colour.
  std::vector<std::vector<Bar>> tracks;  ///< They are drawn on the page, beside the text.
  std::optional<double> heat;            ///< It runs from 0 to 1, and fills the cell with its tone.
};

struct TableRow {
  std::vector<TableCell> cells;
  Detail detail = Detail::normal;
  std::vector<std::string> remarks{};
};

struct Table {
  /// This has a character for each column: '<' for words, '`' for a name, '>' for a figure, and '='
  /// for bars alone, which only the page has.
  std::string columns;
  std::vector<std::string> headings;
  std::string noun = "case";
  std::vector<TableRow> rows{};

  void add(std::vector<TableCell> cells, Detail detail = Detail::normal) {
    rows.push_back({std::move(cells), detail});
  }

  /// Under the last row, unless it is empty.
  void add_remark(const std::string& text) {
    if (!text.empty()) rows.back().remarks.push_back(text);
  }
};

/// Figures over evenly spaced places, such as message sizes or runs.
struct Chart {
  struct Series {
    std::vector<double> figures;  ///< One that is not positive leaves a gap.
    std::string style;            ///< It is old, new, level or dots.
    std::string key{};
  };

  struct Shade {
    double first;
    double last;
    Verdict verdict;
    std::string caption;
  };

  std::string title;
  std::string unit;
  std::vector<std::string> labels;  ///< There is one for each place.
  std::vector<Series> series{};
  std::vector<Shade> shades{};
  Detail detail = Detail::page;
};

/// This shows old code beside new, on the page. A line that only one has is empty in the other.
struct CodeColumns {
  std::vector<std::pair<std::string, std::string>> lines;
};

using Block = std::variant<Paragraph, CodeBlock, Table, Chart, CodeColumns>;

struct Section {
  /// A terminal is read from its last line, and keeps the order of the sections. The other outputs
  /// are read from the top, and put them in this order.
  enum class Place { opening, cause, picture, body, advice, aside, appendix };

  std::string id;
  std::string title;
  std::string lead{};  ///< These are a few words after the title.
  Place place = Place::body;
  bool needs_title = true;  ///< If not, a terminal leaves that out.
  std::vector<Block> blocks{};

  void add(Block block) { blocks.push_back(std::move(block)); }
  void add_item(std::string text, Detail detail = Detail::normal) {
    add(Paragraph{std::move(text), Paragraph::Kind::item, detail});
  }
};

using Sections = std::vector<Section>;

/// This is a case of any kind of answer, with its figures as people want to see them, for the
/// exports.
struct Record {
  std::string name;
  std::string verdict;  ///< For one side alone, this is its status.
  std::string basis{};
  bool gates = true;
  std::string reason{};
  std::optional<CostRatio> ratio{};
  std::string unit{};
  std::optional<double> before{};
  std::optional<double> after{};
  std::optional<std::size_t> cell{};  ///< Only a matrix has one.
  std::string arch{};                 ///< Only a GPU kernel has one.
  bool fails_undecided = false;
  std::vector<double> old_seconds{};  ///< Of an iteration in each round, if its figure is a time.
  std::vector<double> new_seconds{};
};

struct Document {
  std::string kind;  ///< See kind_of.
  std::optional<Verdict> verdict;
  bool passes = true;
  Headline headline;
  Sections sections;
  std::vector<Record> records;  ///< The worst comes first.
  Provenance made;
  std::string old_name;
  std::string new_name;
  double seconds = 0;
};

}  // namespace lockstep::report
