#include "study/history/archive.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <format>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "build/git.hpp"
#include "formats/lines.hpp"
#include "formats/read.hpp"
#include "model/answer.hpp"
#include "model/dates.hpp"
#include "store/history_folder.hpp"
#include "study/history/grouping.hpp"
#include "study/history/writer.hpp"

namespace lockstep {
namespace {

/// Lists them, less what is hidden, and the history itself.
void list_files(const fs::path& folder, const fs::path& history, std::vector<fs::path>& files) {
  for (const fs::path& path : folder_entries(folder)) {
    std::error_code ignored;
    if (path.filename().string().starts_with('.') || fs::equivalent(path, history, ignored))
      continue;
    if (fs::is_regular_file(path, ignored)) files.push_back(path);
    if (fs::is_directory(path, ignored) && !fs::is_symlink(path)) list_files(path, history, files);
  }
}

std::vector<fs::path> files_of(const Archive& archive, const fs::path& history) {
  std::vector<fs::path> files;
  for (const std::string& path : archive.paths) {
    std::error_code ignored;
    if (!fs::exists(path, ignored) || fs::equivalent(path, history, ignored)) {
      throw Error(ExitCode::usage,
                  "cannot add " + path +
                      (fs::exists(path, ignored) ? ", which is the history"
                                                 : ": there is no such file or folder"),
                  "The history's own folder comes first: lockstep history DIR --add PATH...");
    }
    if (fs::is_directory(path)) {
      list_files(path, history, files);
    } else {
      files.emplace_back(path);
    }
  }
  return files;
}

/// Keeps enough to tell its machine, suite and date, and no more of this computer's folders.
std::string shortened(const fs::path& file) {
  constexpr std::ptrdiff_t max_parts = 6;
  const fs::path whole = file.lexically_normal();
  const fs::path home = environment_value("HOME");
  const fs::path path = whole.is_absolute() && !home.empty() && is_inside(whole, home)
                            ? whole.lexically_relative(home)
                            : whole.relative_path();
  fs::path kept;
  for (const fs::path& part : path | std::views::drop(std::max<std::ptrdiff_t>(
                                         0, std::ranges::distance(path) - max_parts))) {
    if (part != "..") kept /= part;
  }
  return readers::printable(kept.string());
}

/// Gives that of its name, or else of the nearest folders that have one.
std::string time_in_path(const fs::path& path) {
  fs::path tail = path.filename();
  for (fs::path rest = path.parent_path(); find_time(tail.string()).empty() && rest.has_filename();
       rest = rest.parent_path())
    tail = rest.filename() / tail;
  return find_time(tail.string());
}

std::timespec time_written(const fs::path& file) {
  struct stat status {};
  ::stat(file.c_str(), &status);
  return status.st_mtim;
}

class ArchiveReader {
 public:
  explicit ArchiveReader(const Archive& archive) : archive_(archive) {
    const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
                         std::chrono::system_clock::now().time_since_epoch())
                         .count();
    added_ =
        replace_all(format_time(now / 1'000'000), "Z", std::format(".{:06}Z", now % 1'000'000));
  }

  /// Those that no file or path gives a time have none yet.
  std::vector<HistoryEntry> entries_of(const fs::path& file) const {
    std::vector<HistoryEntry> entries;
    for (auto& [metadata, run] : readers::read_dated_runs(file, archive_.hints)) {
      HistoryEntry& entry = entries.emplace_back(entry_for(file, metadata));
      entry.run = std::move(run);
      entry.run.fingerprint.hardware = metadata.hardware;
      if (std::ranges::none_of(entry.run.cases, &CaseRun::is_measured))
        entry.file->fault = "no case has a figure: " + entry.run.cases.front().series.reason;
      identify(entry, file);
      std::erase_if(entry.run.cases, [&](const CaseRun& each) { return !is_selected_(each.name); });
    }
    return entries;
  }

  /// Stands for a file that could not be read, so that a later report still tells of it.
  HistoryEntry fault_of(const fs::path& file, const Error& error) const {
    HistoryEntry entry = entry_for(file, {readers::printed_time(MappedFile(file).bytes())});
    const std::string cause = replace_all(error.what(), file.string(), "");
    entry.file->fault =
        cause.ends_with("it is empty") ? "the file is empty" : cause.substr(cause.find(' ') + 1);
    identify(entry, file);
    return entry;
  }

  HistoryEntry entry_for(const fs::path& file, const readers::RunMetadata& metadata) const {
    HistoryEntry entry;
    entry.label = archive_.label;
    entry.file = ResultFile{
        shortened(file), metadata.host, metadata.suite, metadata.subject, "", added_, ""};
    entry.time = metadata.time.empty() ? time_in_path(entry.file->path) : metadata.time;
    const std::string own = lower_case(metadata.commit);
    const bool is_hash = own.size() >= 7 && own.size() <= 64 &&
                         own.find_first_not_of("0123456789abcdef") == std::string::npos;
    const fs::path path = entry.file->path;
    entry.commit = archive_.commit;
    if (entry.commit.empty())
      entry.commit = is_hash ? own : commit_in(path.parent_path().filename() / path.filename());
    return entry;
  }

 private:
  /// A run is known by its figures, so a copy or a longer log adds nothing. Where it has no time,
  /// the same figures may come again, and the file's name and time of writing tell.
  void identify(HistoryEntry& entry, const fs::path& file) const {
    const fs::path path = entry.file->path;
    std::string all =
        std::format("{} {} {} {}", entry.time, archive_.commit, entry.label, entry.file->host);
    for (const auto& fact : entry.run.fingerprint.hardware) all += fact.second;
    for (const CaseRun& each : entry.run.cases)
      all += std::format(" {} {}", each.name, exact_text(each.cost.typical));
    if (entry.time.empty() || !entry.file->fault.empty())
      all += fs::absolute(file).lexically_normal().parent_path().filename() / path.filename();
    entry.file->id = digest(all);
    const std::timespec written = time_written(file);
    if (entry.time.empty())
      entry.file->id += "-" + digest(std::format("{} {}", written.tv_sec, written.tv_nsec));
  }

  const Archive& archive_;
  std::function<bool(const std::string&)> is_selected_ = archive_.selection.matcher();
  std::string added_;
};

/// Files that were written within a minute were likely copied, and go by their names instead.
std::map<fs::path, std::string> times_written(const std::vector<fs::path>& files) {
  constexpr std::int64_t minute = 60;
  std::map<fs::path, std::int64_t> seconds;
  for (const fs::path& file : files) seconds[file] = time_written(file).tv_sec;
  std::map<fs::path, std::string> times;
  if (files.empty()) return times;
  const auto [first, last] = std::ranges::minmax(seconds | std::views::values);
  for (const auto& [file, own] : seconds)
    times[file] = format_time(last - first < minute ? last : own);
  return times;
}

/// A run of a file that is named by itself is taken to be of what is checked out, unless it is
/// older.
class CheckedOut {
 public:
  CheckedOut(const Archive& archive, fs::path history)
      : paths_(archive.paths.begin(), archive.paths.end()), history_(std::move(history)) {}

  void fill_in(HistoryEntry& entry, const fs::path& file) {
    if (!entry.commit.empty() || !paths_.contains(file)) return;
    if (!head_) {
      head_ = entry_of_checkout(history_);
      const auto repository = Repository::holding({"."});
      const auto seconds =
          repository ? repository->ask({"log", "-1", "--format=%ct"}) : std::nullopt;
      if (seconds && !seconds->empty())
        day_ = format_time(std::stoll(seconds->front())).substr(0, 10);
    }
    if (entry.time < day_) return;
    entry.commit = head_->commit;
    entry.dirty = head_->dirty;
    entry.build = head_->build;
  }

 private:
  std::set<fs::path> paths_;
  fs::path history_;
  std::optional<HistoryEntry> head_;
  std::string day_;
};

bool may_hold_results(const fs::path& file) {
  return readers::is_among(lower_case(file.extension()), " .json .csv .tsv .txt .log .out .xml ");
}

void tell_of(Notes& notes, const std::vector<std::string>& causes, const std::string& what) {
  if (causes.empty()) return;
  notes.push_back(warning(std::format("{} {}{}{}.", counted(causes.size(), "file"), what,
                                      causes.size() > 1 ? ", such as " : ": ", causes.front())));
}

/// Adds files one by one, and keeps count of what became of them.
class Importer {
 public:
  Importer(const fs::path& history, const Archive& archive, const std::vector<fs::path>& files)
      : history_(history),
        archive_(archive),
        written_(times_written(files)),
        ids_(imported_ids(history)),
        reader_(archive),
        checked_out_(archive, history) {}

  void add_file(const fs::path& file) {
    std::vector<HistoryEntry> entries;
    try {
      entries = reader_.entries_of(file);
    } catch (const Error& error) {
      const bool is_foreign =
          dynamic_cast<const readers::NoResultFile*>(&error) != nullptr || !may_hold_results(file);
      if (!is_foreign && fs::is_regular_file(file)) add(reader_.fault_of(file, error), file);
      if (is_one_file(archive_)) throw;
      (is_foreign ? foreign_ : faults_).emplace_back(error.what());
    }
    for (HistoryEntry& entry : entries) {
      if (!entry.file->fault.empty()) faults_.push_back(file.string() + ": " + entry.file->fault);
      if (!entry.run.cases.empty()) add(std::move(entry), file);
    }
  }

  Additions finish() {
    tell_of(done_.notes, faults_, "could not be used");
    tell_of(done_.notes, foreign_, "held no results");
    if (done_.files.empty() && done_.known == 0) {
      std::string causes;
      for (const Note& note : done_.notes) causes += to_string(note) + "\n";
      throw Error(is_one_file(archive_) ? ExitCode::absent : ExitCode::usage,
                  "no selected case in " + join(archive_.paths, ", ") + " has a figure",
                  trim(causes));
    }
    if (!is_one_file(archive_))
      tell_of(done_.notes, undated_,
              "gave no date, so the time of writing and then the name decide the order");
    return std::move(done_);
  }

 private:
  void add(HistoryEntry entry, const fs::path& file) {
    const bool has_figures = entry.file->fault.empty();
    const std::string& id = entry.file->id;
    // Each checkout writes an archive anew, but tonight's file is written by tonight's run.
    const std::string sought = is_one_file(archive_) ? id : id.substr(0, id.find('-'));
    if (const auto known = ids_.lower_bound(sought);
        known != ids_.end() && known->starts_with(sought)) {
      done_.known += has_figures ? 1 : 0;
      return;
    }
    ids_.insert(id);
    if (entry.time.empty() && has_figures) undated_.push_back(file);
    if (entry.time.empty()) entry.time = written_.at(file);
    checked_out_.fill_in(entry, file);
    add_notes(done_.notes, done_.notes.size() < 10 ? entry.run.notes : Notes());
    const fs::path stored = add_to_history(history_, entry);
    if (has_figures) done_.files.push_back(stored);
  }

  fs::path history_;
  const Archive& archive_;
  std::map<fs::path, std::string> written_;
  std::set<std::string> ids_;
  ArchiveReader reader_;
  CheckedOut checked_out_;
  Additions done_;
  std::vector<std::string> faults_;
  std::vector<std::string> foreign_;
  std::vector<std::string> undated_;
};

}  // namespace

bool is_one_file(const Archive& archive) {
  return archive.paths.size() == 1 && !fs::is_directory(archive.paths.front());
}

Additions add_archive(const fs::path& history, const Archive& archive) {
  const std::vector<fs::path> files = files_of(archive, history);
  prepare_history(history);
  Importer importer(history, archive, files);
  for (const fs::path& file : files) importer.add_file(file);
  return importer.finish();
}

HistoryEntry entry_for_today(const fs::path& history, const Archive& archive, const Run& today) {
  const fs::path path = archive.paths.at(0);
  const ArchiveReader reader(archive);
  HistoryEntry entry =
      fs::is_regular_file(path) ? reader.entries_of(path).back() : reader.entry_for(path, {});
  if (entry.file->id.empty()) entry.file->id = digest(entry.file->added + entry.file->path);
  if (entry.time.empty()) entry.time = time_stamp();
  entry.run.cases = today.cases;
  entry.run.fingerprint.shape = today.fingerprint.shape;
  entry.file->fault.clear();
  CheckedOut(archive, history).fill_in(entry, path);
  return entry;
}

}  // namespace lockstep
