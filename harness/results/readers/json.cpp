// JSON, read as a stream: a report of 100 MB would take ten times that as a tree.

#include <re2/re2.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "results/readers/benchmark_rows.hpp"
#include "results/readers/formats.hpp"
#include "results/readers/lines.hpp"
#include "results/readers/own_json.hpp"

namespace lockstep::readers {
namespace {

constexpr int deepest = 64;

/// Google Benchmark writes NaN and Infinity, which JSON lacks. They become "".
void replace_bare(std::string_view word, std::string& text) {
  std::size_t scanned = 0;
  bool in_string = false;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    // No string spans lines, so only this one has to be looked at.
    const std::size_t line = std::string_view(text).substr(scanned, at - scanned).rfind('\n');
    if (line != std::string::npos) in_string = false;
    for (scanned += line + 1; scanned < at; ++scanned) {
      in_string = in_string != (text[scanned] == '"');
      if (text[scanned] == '\\' && scanned + 1 < at) ++scanned;
    }
    if (in_string) continue;
    text.replace(at, word.size(), "\"\"" + std::string(word.size() - 2, ' '));
    if (at > 0 && text[at - 1] == '-') text[at - 1] = ' ';
  }
}

/// Where the parser is.
struct Cursor {
  const char* place;
  const char* counted = place;
  std::size_t lines = 1;

  /// Of the character that was read last.
  std::size_t line() {
    for (; counted + 1 < place; ++counted) lines += *counted == '\n' ? 1 : 0;
    return lines;
  }
};

/// The parser's iterator, which moves a cursor that others can see.
struct Feeder {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char** place;

  char operator*() const { return **place; }
  Feeder& operator++() {
    ++*place;
    return *this;
  }
  bool operator==(const Feeder& other) const { return *place == *other.place; }
};

/// Collects the parts of one document that matter here.
class Document {
 public:
  Document(Cursor& cursor, RunBuilder& builder)
      : rows(builder), cursor_(cursor), builder_(builder) {}

  BenchmarkRows rows;
  std::string format;
  bool has_benchmarks = false;
  Properties context;
  std::string fault;

  static bool null() { return true; }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return true; }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return number(value); }

  bool boolean(bool value) {
    if (in_row() && key_ == "error_occurred") row_.error = value;
    if (in_row() && key_ == "skipped") row_.skipped = value;
    if (in_context()) context[key_] = value ? "true" : "false";
    return true;
  }

  bool string(std::string& value) {
    if (depth_ == 1 && key_ == "format") format = value;
    if (in_context()) context[key_] = value;
    if (!in_row()) return true;
    const std::string_view key = key_;
    if (key == "name") row_.name = value;
    if (key == "run_name") row_.run_name = value;
    if (key == "run_type") row_.run_type = value;
    if (key == "aggregate_name") row_.aggregate_name = value;
    if (key == "time_unit") row_.time_unit = value;
    if (key == "error_message" || key == "skip_message") row_.message = value;
    return true;
  }

  bool key(std::string& name) {
    key_ = name;
    if (depth_ == 1) section_ = name;
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    descend();
    if (in_row()) row_ = {};
    if (in_row()) row_.line = cursor_.line();
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    if (depth_ == 1 && section_ == "benchmarks") has_benchmarks = in_benchmarks_ = true;
    descend();
    return true;
  }

  bool end_object() {
    if (in_row()) rows.add(row_);
    return end_array();
  }

  bool end_array() {
    if (--depth_ == 1) in_benchmarks_ = false;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    const std::string what = error.what();
    const std::size_t dash = what.find(" - ");
    fault = what.substr(dash == std::string::npos ? what.find("] ") + 2 : dash + 3, 200);
    return false;
  }

 private:
  bool in_row() const { return depth_ == 3 && in_benchmarks_; }
  bool in_context() const { return depth_ == 2 && section_ == "context"; }

  bool sums_threads() const {
    static const RE2 from_1_9(R"(v?(?:1\.(?:9|\d\d)|[2-9])\b.*)");
    const auto version = context.find("library_version");
    return version != context.end() && RE2::FullMatch(version->second, from_1_9);
  }

  bool number(double value) {
    const std::string_view key = key_;
    if (in_context() && key == "num_cpus") context[key_] = std::to_string(std::lround(value));
    if (!in_row()) return true;
    if (key == "real_time") row_.real_time = value;
    if (key == "iterations") row_.iterations = value;
    if (key == "threads" && value > 1 && sums_threads()) row_.summed_threads = value;
    if (key == "family_index") row_.family = std::to_string(std::lround(value));
    return true;
  }

  void descend() {
    if (++depth_ <= deepest) return;
    builder_.refuse(cursor_.line(), "the JSON is nested over " + std::to_string(deepest) + " deep");
  }

  Cursor& cursor_;
  const RunBuilder& builder_;
  BenchmarkRow row_;
  int depth_ = 0;
  std::string key_;
  std::string section_;
  bool in_benchmarks_ = false;
};

/// The text with bare words replaced, and launchers' prefixes gone.
std::string parsable(std::string_view text) {
  std::string json;
  json.reserve(text.size());
  bool prefixed = false;
  bool started = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (!started && without_prefixes(line).starts_with('{')) {
      started = true;
      prefixed = !trimmed(line).starts_with('{');
    }
    json += prefixed ? without_prefixes(line) : trimmed(line);
    if (line.ends_with('\n') && !json.ends_with('\n')) json += '\n';
  }
  for (const char* word : {"NaN", "Infinity"}) replace_bare(word, json);
  return json;
}

/// Moves on to the next line that starts with a brace. False if there is none.
bool find_document(Cursor& cursor, const char* end) {
  while (cursor.place < end) {
    const char* next = std::find_if(cursor.place, end, [](unsigned char c) { return c > ' '; });
    cursor.place = next < end && *next != '{' ? std::find(next, end, '\n') : next;
    if (cursor.place < end && *cursor.place == '{') return true;
  }
  return false;
}

}  // namespace

void read_json(std::string_view text, RunBuilder& builder) {
  if (!contains(text, "\"benchmarks\"") && !contains(text, "\"lockstep-") &&
      !trimmed(text).starts_with("{")) {
    return;
  }
  const std::string json = parsable(text);
  const char* end = json.data() + json.size();
  for (Cursor cursor{json.data()}; find_document(cursor, end);) {
    const char* start = cursor.place;
    Document document(cursor, builder);
    nlohmann::json::sax_parse(Feeder{&cursor.place}, Feeder{&end}, &document,
                              nlohmann::json::input_format_t::json, false);
    const bool is_own = document.format.starts_with("lockstep-");
    // Any other JSON is some launcher's.
    if (!document.has_benchmarks && !is_own && document.context.empty()) continue;
    if (!document.fault.empty()) {
      const bool is_cut = cursor.place == end;
      builder.refuse(cursor.line(), is_cut ? "the JSON is cut off" : "bad JSON: " + document.fault,
                     is_cut ? "The run may have been stopped, or have crashed."
                            : "If the program's own output got into it, use --benchmark_out=FILE.");
    }
    if (is_own) read_own_json({start, cursor.place}, document.format, builder);
    if (!document.has_benchmarks) continue;
    document.rows.finish();
    for (const char* passing : {"date", "host_name", "executable"}) document.context.erase(passing);
    for (const auto& [name, value] : document.context) builder.add_fact(name, value);
  }
}

}  // namespace lockstep::readers
