#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "binary/elf_file.hpp"
#include "side/footprints/folders.hpp"

namespace lockstep::footprints {

/// A version stamp differs in every build, and would put every case in doubt. This knows two kinds:
///
/// - the hash of a commit of the side's repository, in any string;
/// - a generated source that only defines strings, and holds such a hash or the day of the build.
///   It may also hold that commit's subject and date, a branch, and whether the tree is clean.
class Stamps {
 public:
  Stamps(const fs::path& program, const SideFolders& folders);

  /// Gives the text less any stamp. The strings of a generated source count as stamps only where
  /// data points to them, since code may have the same words for other reasons.
  std::string masked(std::string text, bool is_for_data);

  /// If the part comes from a source that is a stamp, this gives a digest of all else that it says.
  std::optional<std::string> digest_of_source(const binary::Part& part);

  /// Says what stamps the two functions above have met.
  const std::set<std::string>& found() const { return found_; }

 private:
  /// Puts a mark in place of each commit's hash, and adds the commits to `commits`.
  std::string without_hashes(const std::string& text, std::set<std::string>& commits);

  /// Gives a stamp's text less its stamps. It gives nothing for any other source.
  std::optional<std::string> read_source(const fs::path& source);

  const SideFolders& folders_;
  std::map<std::string, std::optional<std::string>> commits_;  ///< They go by their abbreviations.
  std::map<std::string, std::string, std::less<>> sources_;
  /// This gives the source of each global variable of a stamp, which its symbol does not tell.
  std::map<std::string, std::string, std::less<>> variables_;
  std::set<std::string> strings_;
  std::set<std::string> found_;
};

}  // namespace lockstep::footprints
