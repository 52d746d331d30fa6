#include "results/readers/read.hpp"

#include <algorithm>
#include <fstream>

#include "base/plain_text.hpp"
#include "results/readers/formats.hpp"
#include "results/readers/lines.hpp"

namespace lockstep::readers {
namespace {

void read_named_formats(std::string_view text, RunBuilder& builder) {
  read_json(text, builder);
  if (builder.knows_file()) return;
  for (const LogFormat& format : log_formats) format.read(text, builder);
}

void read_any_format(std::string text, const FigureHints& hints, RunBuilder& builder) {
  if (!hints.regex.empty()) {
    read_matches(text, hints, builder);
    return;
  }
  read_named_formats(text, builder);
  if (!builder.knows_file()) read_csv(within_fences(std::move(text)), hints, builder);
}

Error no_rows(const std::string& file_name, const std::string& start, const FigureHints& hints,
              bool is_known) {
  Lines first(start);
  if (!first.next()) return fault_at(file_name, 1, "there are no rows of results: it is empty");
  if (!hints.regex.empty()) return fault_at(file_name, 1, "no line matches --regex " + hints.regex);
  if (is_known) {
    return fault_at(file_name, first.number(), "there are no rows of results, and no finished run",
                    "The run may have failed, or the file be cut off.");
  }
  std::string known;
  for (const LogFormat& format : log_formats) known += std::string(format.name) + ", ";
  const bool is_console = contains(start, "Iterations") && contains(start, "Benchmark");
  return fault_at(
      file_name, first.number(),
      "there are no rows of results in any known format; it starts with " + excerpt(first.text()),
      is_console
          ? "Run Google Benchmark with --benchmark_format=json."
          : "Known are " + known +
                "CSV, and the JSON of Google Benchmark and Lockstep. --regex reads any other.");
}

void add_file(std::string text, const std::string& name, const FigureHints& hints,
              RunBuilder& builder, bool may_be_foreign) {
  constexpr std::size_t telling_bytes = 4096;
  const std::string start = text.substr(0, telling_bytes);
  builder.begin_file(name);
  read_any_format(std::move(text), hints, builder);
  if (builder.entries() > 0) return;
  if (!may_be_foreign || builder.knows_file())
    throw no_rows(name, start, hints, builder.knows_file());
  builder.note(warning(name + " holds no results, and was left out."));
}

std::string first_bytes(const fs::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

}  // namespace

Run read_results(const fs::path& path, const FigureHints& hints) {
  RunBuilder builder;
  if (!fs::is_directory(path)) {
    if (fs::is_regular_file(path) && first_bytes(path) == "\177ELF") {
      throw Error(ExitCode::usage, path.string() + " is a program, not a file of results",
                  "To run two workers, use lockstep compare.");
    }
    add_file(read_plain_text(path, most_mebibytes), path, hints, builder, false);
    return std::move(builder).finish(path);
  }
  for (const fs::path& file : folder_entries(path)) {
    if (file.filename().string().starts_with('.')) continue;
    if (fs::is_regular_file(file)) {
      add_file(read_plain_text(file, most_mebibytes), file, hints, builder, true);
    } else {
      builder.note(warning(file.string() + " is no file, and was left out."));
    }
  }
  Run all = std::move(builder).finish(path);
  if (!all.cases.empty()) return all;
  throw Error(ExitCode::usage, "the folder " + path.string() + " has no file of results",
              "Name one of its files, to see why. Folders within it are not searched.");
}

Run read_results(std::string bytes, const std::string& source, const FigureHints& hints) {
  RunBuilder builder;
  add_file(plain_text(std::move(bytes), source), source, hints, builder, false);
  return std::move(builder).finish(source);
}

std::optional<Run> read_if_known(std::string bytes, const std::string& source) {
  RunBuilder builder;
  builder.begin_file(source);
  read_named_formats(plain_text(std::move(bytes), source), builder);
  if (builder.entries() == 0) return std::nullopt;
  return std::move(builder).finish(source);
}

void check_hints(const FigureHints& hints) {
  RunBuilder unused;
  if (!hints.regex.empty()) read_matches("", hints, unused);
}

bool holds_results(const fs::path& path) {
  if (!fs::is_regular_file(path)) return fs::exists(path);
  // Files from some shares are all executable, so that tells nothing.
  const std::string start = first_bytes(path);
  return start != "\177ELF" && !start.starts_with("#!");
}

}  // namespace lockstep::readers
