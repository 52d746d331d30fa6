// Finds the JSON documents in a text, and gives each to its tool's reader.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "formats/formats.hpp"
#include "formats/json_outline.hpp"
#include "formats/lines.hpp"

namespace lockstep::readers {
namespace {

/// Google Benchmark writes NaN and Infinity, and older releases nan and inf, which JSON lacks. They
/// become "".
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

/// Moves on to the next line that starts with a brace. It gives false if there is none.
bool find_document(Cursor& cursor, const char* end) {
  while (cursor.place < end) {
    const char* next = std::find_if(cursor.place, end, [](unsigned char c) { return c > ' '; });
    cursor.place = next < end && *next != '{' ? std::find(next, end, '\n') : next;
    if (cursor.place < end && *cursor.place == '{') return true;
  }
  return false;
}

enum class JsonWriter { unknown, lockstep, google_benchmark, nvbench, hyperfine, kernel_timer };

JsonWriter writer_of(const JsonOutline& outline) {
  const auto has = [&](const char* key) { return outline.keys.contains(key); };
  const auto row_has = [&](const char* key) { return outline.row_keys.contains(key); };
  if (outline.format.starts_with("lockstep-")) return JsonWriter::lockstep;
  if (has("kokkos-kernel-data") || has("total-app-time")) return JsonWriter::kernel_timer;
  if (has("results") && row_has("command")) return JsonWriter::hyperfine;
  if (row_has("states") || (has("devices") && has("meta"))) return JsonWriter::nvbench;
  const bool has_its_rows =
      row_has("real_time") || row_has("run_type") || row_has("error_occurred");
  const bool has_no_rows =
      has("benchmarks") && (outline.row_keys.empty() || !outline.fault.empty());
  return !outline.context.empty() || has_no_rows || (has("benchmarks") && has_its_rows)
             ? JsonWriter::google_benchmark
             : JsonWriter::unknown;
}

[[noreturn]] void refuse_json(const std::string& fault, Cursor& cursor, std::string_view json,
                              const RunBuilder& builder) {
  const auto place = static_cast<std::size_t>(cursor.place - json.data());
  if (place == json.size())
    builder.refuse(cursor.line(), "the JSON is cut off",
                   "The run may have been stopped, or have crashed.");
  static const RE2 with_comma(R"(.*?": *(-?\d[\d.]*(?:,\d[\d.]*)+(?:e[-+]\d+)?).*)");
  const std::string_view rest =
      json.substr(json.rfind('\n', place - std::min<std::size_t>(place, 2)) + 1);
  if (std::string number; matches(rest.substr(0, rest.find('\n')), with_comma, &number)) {
    builder.refuse(cursor.line(),
                   "the number " + excerpt(number) +
                       " has a thousands separator or a decimal comma, which JSON does not allow",
                   "The program wrote it in its locale. Run it with LC_ALL=C.");
  }
  builder.refuse(cursor.line(), "bad JSON: " + fault,
                 "If the program's own output got into it, use --benchmark_out=FILE.");
}

void read_tree(void (*read)(const nlohmann::json&, std::size_t, RunBuilder&), std::string_view text,
               std::size_t line, RunBuilder& builder) {
  try {
    read(nlohmann::json::parse(text), line, builder);
  } catch (const nlohmann::json::exception& error) {
    const std::string what = error.what();
    builder.refuse(line, "a field of this JSON is not as its tool writes it: " +
                             what.substr(what.find("] ") + 2));
  }
}

}  // namespace

std::string strict_json(std::string_view text) {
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
  for (const char* word : {"NaN", "Infinity", "nan", "inf"}) replace_bare(word, json);
  return json;
}

void read_json(std::string_view text, RunBuilder& builder) {
  const auto is_in_text = [&](const char* key) { return contains(text, key); };
  if (!trimmed(text).starts_with("{") &&
      std::ranges::none_of(
          std::array{"\"benchmarks\"", "\"lockstep-", "\"results\"", "\"total-app-time\""},
          is_in_text))
    return;
  const std::string json = strict_json(text);
  const char* end = json.data() + json.size();
  for (Cursor cursor{json.data()}; find_document(cursor, end);) {
    const char* start = cursor.place++;
    const std::size_t line = cursor.line();
    cursor.place = start;
    JsonOutline outline = outline_json(cursor, end, builder);
    const JsonWriter writer = writer_of(outline);
    if (writer == JsonWriter::unknown) continue;  // It may be some launcher's.

    if (!outline.fault.empty()) refuse_json(outline.fault, cursor, json, builder);
    const std::string_view document(start, cursor.place);
    if (writer == JsonWriter::lockstep)
      read_own_json(std::string(document), outline.format, builder);
    if (writer == JsonWriter::google_benchmark) read_benchmark_json(std::move(outline), builder);
    if (writer == JsonWriter::nvbench) read_tree(read_nvbench_json, document, line, builder);
    if (writer == JsonWriter::hyperfine) read_tree(read_hyperfine_json, document, line, builder);
    if (writer == JsonWriter::kernel_timer)
      read_tree(read_kernel_timer_json, document, line, builder);
  }
}

}  // namespace lockstep::readers
