#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "binary/image.hpp"
#include "model/footprint.hpp"
#include "side/footprints/folders.hpp"
#include "side/footprints/stamps.hpp"

namespace lockstep::footprints {

/// This is a side as its files and its environment show it. It tells which facts are true of the
/// side, and starts nothing for that.
class Program {
 public:
  explicit Program(const Side& side);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() = default;

  /// These are the program and its own libraries, by the names that facts have for them. Any other
  /// library counts as a whole.
  std::map<std::string, binary::Image>& images() { return images_; }

  const SideFolders& folders() const { return folders_; }
  const Stamps& stamps() const { return stamps_; }

  /// Gives the real paths of the program and of all the libraries that it is linked to.
  std::set<fs::path> linked_files() const;

  /// Gives the folders in which the loader looks for a plug-in, beside the system's.
  std::vector<fs::path> search_path() const;

  /// This holds every variable that the side gets, with names in place of its folders.
  const Environment& environment() const { return environment_; }

  /// Gives what a fact's digest is on this side. It is empty if the side lacks that thing.
  std::string digest_of(const Fact& fact);

  bool is_true(const Fact& fact);

  /// The part is null if the fact is about none, or about one that this side lacks.
  struct Located {
    const std::string* image = nullptr;
    const binary::Part* part = nullptr;

    auto operator<=>(const Located&) const = default;
  };

  Located part_of(const Fact& fact) const;
  const binary::Contents& contents_of(const Located& located);

  /// Gives the parts that the images export under a name.
  std::vector<Located> exported_as(const std::string& symbol) const;

  /// Gives those that another file imports, or that take the place of its own.
  std::vector<Located> exports_used_by(const fs::path& file) const;

 private:
  binary::TextMask text_mask();
  std::string digest_of_libraries();
  std::string digest_of_path(const fs::path& path);
  static std::string digest_of_listing(const fs::path& path);

  fs::path executable_;
  SideFolders folders_;
  Stamps stamps_;
  Environment environment_;
  std::string library_path_;
  Properties libraries_;
  std::map<std::string, binary::Image> images_;
  std::map<Located, binary::Contents> stamped_;
  std::map<fs::path, std::string> paths_;
  std::string digest_of_libraries_;
};

}  // namespace lockstep::footprints
