#include "formats/read.hpp"

#include <algorithm>
#include <fstream>

#include "base/plain_text.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "model/dates.hpp"

namespace lockstep::readers {
namespace {

void read_named_formats(std::string_view text, RunBuilder& builder) {
  read_json(text, builder);
  if (builder.knows_file()) return;
  for (const LogFormat& format : log_formats) format.read(text, builder);
}

/// The result is empty unless it starts as JSON or XML.
std::string kind_of_markup(std::string_view text) {
  static const RE2 json(R"((?s)\s*(?:\[\s*)?\{\s*".*)");
  static const RE2 xml(R"((?s)\s*<[?!a-z].*)");
  text = text.substr(0, 200);
  if (matches(text, json)) return "JSON";
  return matches(text, xml) ? "XML" : "";
}

void read_any_format(std::string text, const FigureHints& hints, RunBuilder& builder) {
  if (!hints.regex.empty()) {
    read_matches(text, hints, builder);
    return;
  }
  // That flag asks for a table to be read by its headings, even if a tool that is known wrote it.
  if (hints.column.empty()) read_named_formats(text, builder);
  if (!builder.knows_file() && kind_of_markup(text).empty())
    read_csv(within_fences(std::move(text)), hints, builder);
}

[[noreturn]] void refuse_as_without_rows(const std::string& start, const FigureHints& hints,
                                         const RunBuilder& builder) {
  Lines first(start);
  if (!first.next()) builder.refuse(1, "there are no rows of results: it is empty");
  if (builder.knows_file())
    builder.refuse(first.number(), "there are no rows of results, and no finished run",
                   "The run may have failed, or the file be cut off.");
  std::string known;
  for (const LogFormat& format : log_formats) known += std::string(format.name) + ", ";
  const std::string markup = kind_of_markup(start);
  std::string cause = "there are no rows of results in any known format; " +
                      (markup.empty() ? "it starts with " + excerpt(first.text())
                                      : "it is some other tool's " + markup + ", or is cut off");
  if (!hints.column.empty()) cause = "--column is for a CSV, and there is none";
  if (!hints.regex.empty()) cause = "no line matches --regex " + hints.regex;
  throw NoResultFile(
      fault_at(builder.file_name(), first.number(), printable(cause),
               hints.regex.empty()
                   ? "Known are " + known + "CSV and Lockstep's own JSON. --regex reads any other."
                   : ""));
}

void add_file(std::string text, const std::string& name, const FigureHints& hints,
              RunBuilder& builder, bool may_be_foreign) {
  constexpr std::size_t telling_bytes = 4096;
  const std::string start = text.substr(0, telling_bytes);
  builder.begin_file(name);
  read_any_format(std::move(text), hints, builder);
  if (builder.entries() > 0) return;
  if (!may_be_foreign || builder.knows_file()) refuse_as_without_rows(start, hints, builder);
  builder.note(warning(name + " holds no results, and was left out."));
}

Run only_run(RunBuilder& builder, const std::string& source) {
  return std::move(std::move(builder).finish(source).at(0).run);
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
    add_file(read_plain_text(path, max_mebibytes), path, hints, builder, false);
    return only_run(builder, path);
  }
  for (const fs::path& file : folder_entries(path)) {
    if (file.filename().string().starts_with('.')) continue;
    if (fs::is_regular_file(file)) {
      add_file(read_plain_text(file, max_mebibytes), file, hints, builder, true);
    } else {
      builder.note(warning(file.string() + " is no file, and was left out."));
    }
  }
  std::vector<DatedRun> all = std::move(builder).finish(path);
  if (!all.empty()) return std::move(all.front().run);
  throw Error(ExitCode::usage, "the folder " + path.string() + " has no file of results",
              "Name one of its files, to see why. Folders within it are not searched.");
}

Run read_results(std::string bytes, const std::string& source, const FigureHints& hints) {
  RunBuilder builder;
  add_file(plain_text(std::move(bytes), source), source, hints, builder, false);
  return only_run(builder, source);
}

std::vector<DatedRun> read_dated_runs(const fs::path& file, const FigureHints& hints) {
  std::string text = read_plain_text(file, max_mebibytes);
  const std::string time = printed_time(text);
  RunBuilder builder(RunBuilder::Occasions::apart);
  add_file(std::move(text), file, hints, builder, false);
  std::vector<DatedRun> runs = std::move(builder).finish(file);
  for (DatedRun& each : runs) {
    if (each.metadata.time.empty()) each.metadata.time = time;
  }
  return runs;
}

std::string printed_time(std::string_view text) {
  // Elsewhere in a line, it may be the date of a build.
  static const RE2 stamp(
      R"((?im)^[#\s]*(?:(?:"?date"?|start\w*(?: time| at| on)?)\s*[:=]?\s*"?)?((?:\d{4}-\d\d-\d\d[T ]|[a-z]{3} [a-z]{3} +\d+ )\d\d:\d\d.*))");
  text = text.substr(0, 4096);
  std::string time;
  RE2::PartialMatch({text.data(), text.size()}, stamp, &time);
  return find_time(time);
}

std::optional<Run> read_if_known(std::string bytes, const std::string& source) {
  RunBuilder builder;
  builder.begin_file(source);
  read_named_formats(plain_text(std::move(bytes), source), builder);
  if (builder.entries() == 0) return std::nullopt;
  return only_run(builder, source);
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
