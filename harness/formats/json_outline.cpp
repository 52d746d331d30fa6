#include "formats/json_outline.hpp"

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "formats/lines.hpp"

namespace lockstep::readers {
namespace {

constexpr int deepest = 64;

/// This is the parser's iterator, which moves a cursor that others can see.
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
class Outliner {
 public:
  Outliner(Cursor& cursor, const RunBuilder& builder) : cursor_(cursor), builder_(builder) {}

  JsonOutline found;

  static bool null() { return true; }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return true; }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return number(value); }

  bool boolean(bool value) {
    if (in_row() && key_ == "error_occurred") row_.error = value;
    if (in_row() && key_ == "skipped") row_.skipped = value;
    if (in_context()) found.context[key_] = value ? "true" : "false";
    return true;
  }

  bool string(std::string& value) {
    if (depth_ == 1 && key_ == "format") found.format = value;
    if (in_context()) found.context[key_] = value;
    if (!in_row()) return true;
    const std::string_view key = key_;
    if (key == "name") row_.name = value;
    if (key == "real_time") row_.real_time = to_number(value);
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
    if (depth_ == 1) found.keys.insert(name);
    if (in_row() && found.rows.empty()) found.row_keys.insert(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    descend();
    if (in_row()) row_ = {};
    if (in_row()) row_.line = cursor_.line();
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    if (depth_ == 1 && (section_ == "benchmarks" || section_ == "results")) in_benchmarks_ = true;
    descend();
    return true;
  }

  bool end_object() {
    if (in_row()) found.rows.push_back(row_);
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
    found.fault = what.substr(dash == std::string::npos ? what.find("] ") + 2 : dash + 3, 200);
    return false;
  }

 private:
  bool in_row() const { return depth_ == 3 && in_benchmarks_; }
  bool in_context() const { return depth_ == 2 && section_ == "context"; }

  bool number(double value) {
    const std::string_view key = key_;
    if (in_context() && key == "num_cpus") found.context[key_] = std::to_string(std::lround(value));
    if (depth_ == 4 && section_ == "context" && key == "size") {
      std::string& caches = found.context["caches"];
      caches += (caches.empty() ? "" : "+") + std::to_string(std::llround(value / 1024));
    }
    if (!in_row()) return true;
    if (key == "real_time") row_.real_time = Printed{value};
    if (key == "iterations") row_.iterations = value;
    if (key == "threads" && value > 1) row_.summed_threads = value;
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

}  // namespace

JsonOutline outline_json(Cursor& cursor, const char* end, const RunBuilder& builder) {
  Outliner outliner(cursor, builder);
  nlohmann::json::sax_parse(Feeder{&cursor.place}, Feeder{&end}, &outliner,
                            nlohmann::json::input_format_t::json, false);
  return std::move(outliner.found);
}

}  // namespace lockstep::readers
