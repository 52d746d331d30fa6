#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace lockstep::capture {

using Words = std::vector<std::string>;

/// This is a temporary folder for nvcc's intermediate files, and for what the build's tools print.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }
  std::vector<fs::path> files(std::string_view extension) const;

  struct Finished {
    int code;
    std::string output;
  };

  /// Runs a command, and takes what it writes to one of its standard streams.
  Finished run(Words command, int stream) const;

 private:
  fs::path path_;
};

}  // namespace lockstep::capture
