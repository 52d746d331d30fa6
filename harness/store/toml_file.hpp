#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// This is a user's TOML file, whose faults are reported with their line.
class TomlFile {
 public:
  struct Entry {
    std::string key;  ///< Those in the tables env and cmake are such as env.NAME.
    const toml::node* node;
    std::size_t line;
  };

  explicit TomlFile(const fs::path& path);

  const toml::table& root() const { return root_; }
  fs::path folder() const { return fs::absolute(path_).parent_path(); }

  /// Gives them in the order that they were written. Throws for a key that is not `known`; with
  /// "env" among those, any env.NAME is.
  std::vector<Entry> entries(const toml::node& table, const std::vector<std::string>& known) const;

  /// Gives the tables of a [[key]].
  std::vector<const toml::node*> tables(const Entry& entry) const;

  /// Gives a string, a number or a truth value, as the text that a variable would hold.
  std::string text_of(const std::string& key, const toml::node& node) const;

  [[noreturn]] void fail(std::size_t line, const std::string& fault,
                         const std::string& next_step = "") const;

 private:
  fs::path path_;
  toml::table root_;
};

}  // namespace lockstep
