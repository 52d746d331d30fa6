#include "build/file_trace.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "build/preload/file_trace_log.hpp"

namespace lockstep {
namespace {

bool is_of_interest(const fs::path& file) {
  constexpr std::array passing = {"/proc", "/sys", "/dev", "/run", "/etc", "/var/cache"};
  const auto holds_it = [&](const char* folder) { return is_inside(file, folder); };
  const bool is_of_git = std::ranges::count(file, ".git") > 0 ||
                         file.string().find(".git/objects/") != std::string::npos;
  return (std::ranges::none_of(passing, holds_it) || is_inside(file, "/dev/shm")) && !is_of_git &&
         !file.filename().string().starts_with("liblockstep-");
}

}  // namespace

Properties FileTrace::settings(const Environment& environment) const {
  const auto added_to = [&](const char* name, const std::string& more) {
    const std::string own =
        environment.contains(name) ? environment.at(name) : environment_value(name);
    return Properties::value_type(name, own.empty() ? more : own + ":" + more);
  };
  return {added_to("LD_PRELOAD", library_to_preload("liblockstep-file-trace.so")),
          added_to("ASAN_OPTIONS", "verify_asan_link_order=0"),
          {file_trace::folder_variable, logs_.path()}};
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
    if (!is_of_interest(file)) continue;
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
  return used;
}

}  // namespace lockstep
