#include "build/file_trace.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "build/preload/file_trace_log.hpp"

namespace lockstep {
bool can_be_an_input(const fs::path& file) {
  constexpr std::array passing = {"/proc", "/sys", "/dev", "/run", "/etc", "/var/cache"};
  const auto holds_it = [&](const char* folder) { return is_inside(file, folder); };
  const bool is_of_git =
      std::ranges::contains(file, ".git") || file.string().contains(".git/objects/");
  return (std::ranges::none_of(passing, holds_it) || is_inside(file, "/dev/shm")) && !is_of_git &&
         !file.filename().string().starts_with("liblockstep-");
}

Properties FileTrace::settings(const Environment& environment) const {
  const std::string tracers = (calls_ ? library_to_preload("liblockstep-footprint.so") + ":" : "") +
                              library_to_preload("liblockstep-file-trace.so");
  Properties all = preload_settings(tracers, environment);
  all[file_trace::folder_variable] = logs_.path();
  if (calls_) all[file_trace::calls_variable] = calls_->path();
  return all;
}

std::vector<std::vector<std::pair<file_trace::Call, std::string>>> FileTrace::calls() const {
  std::vector<std::vector<std::pair<file_trace::Call, std::string>>> all;
  if (!calls_) return all;
  for (const fs::path& log : folder_entries(calls_->path())) {
    auto& own = all.emplace_back();
    for (const std::string& entry : split(read_file(log).value_or(""), '\0'))
      own.emplace_back(static_cast<file_trace::Call>(entry.front()), entry.substr(1));
  }
  return all;
}

UsedFiles FileTrace::files() const {
  std::set<std::string> entries;
  for (const fs::path& log : folder_entries(logs_.path())) {
    std::ranges::move(split(read_file(log).value_or(""), '\0'),
                      std::inserter(entries, entries.end()));
  }
  UsedFiles used;
  const auto was = [&](file_trace::Use use, const fs::path& file) {
    return entries.contains(static_cast<char>(use) + file.string());
  };
  for (const std::string& entry : entries) {
    const fs::path file = entry.substr(1);
    std::error_code gone;
    if (!can_be_an_input(file)) continue;
    // Fortran, for one, opens even its inputs for writing.
    if (was(file_trace::Use::writable, file) &&
        (fs::last_write_time(file, gone) >= start_ || gone)) {
      used.written.insert(file);
    } else if (fs::is_regular_file(file, gone)) {
      used.read.insert(file);
      if (!was(file_trace::Use::read, file) && !was(file_trace::Use::writable, file))
        used.run.insert(file);
    }
  }
  std::set<std::pair<file_trace::Call, std::string>> asked;
  for (const auto& own : calls()) asked.insert(own.begin(), own.end());
  for (const auto& [call, text] : asked) {
    std::error_code unreadable;
    if (call != file_trace::Call::seek && call != file_trace::Call::list) continue;
    (call == file_trace::Call::list ? used.listed : used.sought)
        .insert((fs::weakly_canonical(text, unreadable) / "").parent_path());
  }
  return used;
}

}  // namespace lockstep
