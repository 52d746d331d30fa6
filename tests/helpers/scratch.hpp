#pragma once

#include <string>

#include "base/files.hpp"

namespace lockstep::test {

struct Finished {
  int code;            ///< As a shell reports it.
  std::string output;  ///< Standard output and error.
};

/// A temporary folder to run shell commands in, with Lockstep's cache inside it.
class Scratch {
 public:
  explicit Scratch(const fs::path& parent = fs::temp_directory_path());
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const fs::path& path() const { return path_; }
  Finished sh(const std::string& script) const;
  std::string read(const fs::path& file) const;
  void write(const fs::path& file, const std::string& content) const;

 private:
  fs::path path_;
};

}  // namespace lockstep::test
