#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

struct BuildPolicy {
  bool allowed = true;  ///< If not, nothing is compiled or downloaded, and no compiler is asked.
};

/// Gives $LOCKSTEP_CACHE, else lockstep under $XDG_CACHE_HOME or ~/.cache. All of it can be made
/// again.
fs::path cache_folder();

bool is_in_cache(const fs::path& real);

/// Writes a file in the cache whole, making its folder if need be.
void write_to_cache(const fs::path& file, std::string_view content);

/// Says whether a file in an area of the cache has a name that Lockstep gives. The cache may be a
/// folder in which the user has files too.
bool has_cache_name(const fs::path& entry);

/// This is a private folder in an area of the cache that is removed with this object. Those that a
/// killed run left in "drafts" are removed two days later, and any others by pruning.
class TempDir {
 public:
  enum class IfUnwritable { fail, use_system_folder };

  explicit TempDir(const std::string& area = "drafts", IfUnwritable otherwise = IfUnwritable::fail);
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const fs::path& path() const { return path_; }

  /// Moves it into the cache whole. If another run got there first, that one's stays.
  void publish(const fs::path& destination) const;

  /// Leaves it where it is for good.
  void keep() { kept_ = true; }

 private:
  fs::path path_;
  bool kept_ = false;
};

/// CI services upload the cache and hand it to other jobs, so no secret may stay in it.

/// Masks the secrets in what build tools wrote for themselves in a folder of the cache, such as
/// CMake's scripts and git's settings. A secret in any other file may matter to the program, so
/// the folder is then removed when this run ends.
///
/// `sources` are the files that were checked out. A value that one of them holds is no secret.
void keep_secrets_out_of(const fs::path& folder, const std::vector<std::string>& secrets,
                         const std::set<fs::path>& sources = {});

/// Removes those folders. The command calls this however it ends.
void remove_builds_with_secrets();

}  // namespace lockstep
