#include "store/cache_secrets.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>

#include "base/process/pattern.hpp"
#include "base/process/progress.hpp"
#include "base/secrets.hpp"

namespace lockstep {
namespace {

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
      const bool is_text = MappedFile(file).bytes().find('\0') == std::string_view::npos;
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
