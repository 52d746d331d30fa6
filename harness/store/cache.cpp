#include "store/cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstring>
#include <format>
#include <map>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/process/pattern.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// By age, as the cache may be shared with other hosts, whose processes cannot be seen from here.
void remove_abandoned(const fs::path& drafts) {
  const auto too_old = fs::file_time_type::clock::now() - std::chrono::hours(48);
  std::error_code error;
  for (const auto& draft : fs::directory_iterator(drafts, error)) {
    if (!has_cache_name(draft)) continue;
    if (draft.last_write_time(error) < too_old && !error) fs::remove_all(draft.path(), error);
  }
}

[[noreturn]] void fail_to_write(const std::string& reason) {
  throw Error(ExitCode::failed,
              std::format("cannot write to the cache {}: {}", cache_folder().string(), reason),
              "Set LOCKSTEP_CACHE to a folder that you can write to.");
}

std::set<fs::path>& folders_with_secrets() {
  static std::set<fs::path> folders;
  return folders;
}

bool is_record_of_a_tool(const fs::path& within) {
  static const auto has_such_a_name = searcher_for(
      "a file's name", R"(/(CMakeFiles|\.cmake|\.git|[^/]*-subbuild|[^/]*-stamp|[^/]*-prefix/tmp)/)"
                       R"(|/(CMakeCache\.txt|Makefile|compile_commands\.json|config\.status)$)"
                       R"(|\.(cmake|ninja|log)$)");
  return has_such_a_name("/" + within.string());
}

/// Many programs hold a word such as "password" or "testing" by chance.
bool is_plain_word(const std::string& secret) {
  constexpr std::size_t longest = 10;
  return secret.size() <= longest &&
         std::ranges::all_of(secret, [](unsigned char c) { return std::islower(c) != 0; });
}

/// Relinking and the check for stale builds go by times, so the file keeps its own.
void mask_in_file(const fs::path& file, const std::string& secret) {
  const fs::file_time_type written = fs::last_write_time(file);
  fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  write_file(file, mask_secret(read_file(file).value_or(""), secret));
  fs::last_write_time(file, written);
}

}  // namespace

fs::path cache_folder() {
  if (const fs::path own = environment_value("LOCKSTEP_CACHE"); !own.empty()) {
    return fs::absolute(own).lexically_normal();
  }
  if (const fs::path xdg = environment_value("XDG_CACHE_HOME"); !xdg.empty())
    return xdg / "lockstep";
  if (const fs::path home = environment_value("HOME"); !home.empty())
    return home / ".cache/lockstep";
  throw Error(ExitCode::usage, "HOME is not set, so there is no place for the cache",
              "Set LOCKSTEP_CACHE to a folder.");
}

bool is_in_cache(const fs::path& real) {
  // By area, as the cache may be a scratch folder that holds the user's project too.
  const fs::path within = real.lexically_relative(fs::weakly_canonical(cache_folder()));
  return std::distance(within.begin(), within.end()) > 1 && *within.begin() != ".." &&
         has_cache_name(*std::next(within.begin()));
}

void write_to_cache(const fs::path& file, std::string_view content) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (error) fail_to_write(error.message());
  write_file_atomically(file, content);
}

bool has_cache_name(const fs::path& entry) {
  static const auto is_own = searcher_for(
      "a name in the cache",
      R"(^(lockstep-draft-\w{6}|[0-9a-f]{16}(\.json|\.log)?|[0-9a-f]{32}(\.build)?)$)");
  return is_own(entry.filename());
}

TempDir::TempDir(const std::string& area, IfUnwritable otherwise) {
  hold_cache();
  const fs::path drafts = cache_folder() / area;
  std::error_code error;
  fs::create_directories(drafts, error);
  remove_abandoned(cache_folder() / "drafts");
  constexpr const char* pattern = "lockstep-draft-XXXXXX";
  std::string name = drafts / pattern;
  if (!error && ::mkdtemp(name.data()) != nullptr) {
    fs::permissions(name, fs::status(drafts).permissions(), error);  // A team may share a cache.
  } else {
    const std::string reason = error ? error.message() : std::strerror(errno);
    name = fs::temp_directory_path(error) / pattern;
    if (otherwise == IfUnwritable::fail || error || ::mkdtemp(name.data()) == nullptr)
      fail_to_write(reason);
  }
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

void TempDir::publish(const fs::path& destination) const {
  fs::create_directories(destination.parent_path());
  std::error_code error;
  fs::rename(path_, destination, error);
  if (error && !fs::exists(destination))
    throw fs::filesystem_error("cannot keep", destination, error);
}

void keep_secrets_out_of(const fs::path& folder, const std::vector<std::string>& secrets,
                         const std::set<fs::path>& sources) {
  if (secrets.empty()) return;
  std::map<std::string, std::vector<fs::path>> holders;
  for (const fs::path& file : entries_below(folder)) {
    if (fs::is_symlink(file)) continue;
    const MappedFile content(file);
    const std::string_view bytes = content.bytes();
    for (const std::string& secret : secrets) {
      if (!bytes.empty() &&
          ::memmem(bytes.data(), bytes.size(), secret.data(), secret.size()) != nullptr)
        holders[secret].push_back(file);
    }
  }
  for (const auto& [secret, files] : holders) {
    if (std::ranges::any_of(files, [&](const fs::path& file) { return sources.contains(file); }))
      continue;
    for (const fs::path& file : files) {
      const bool is_text = !MappedFile(file).bytes().contains('\0');
      if (is_text && is_record_of_a_tool(file.lexically_relative(folder))) {
        mask_in_file(file, secret);
      } else if (!is_plain_word(secret) && folders_with_secrets().insert(folder).second) {
        announce(file.filename().string() +
                 " holds a secret, so the cache will not keep this build");
      }
    }
  }
}

void remove_builds_with_secrets() {
  std::error_code gone;
  for (const fs::path& folder : folders_with_secrets()) fs::remove_all(folder, gone);
}

}  // namespace lockstep
