#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Passes a system call's result through, or throws an Error that says what could not be done.
int checked(int result, std::string_view action);

namespace fs = std::filesystem;

/// It gives nothing if the file cannot be read.
std::optional<std::string> read_file(const fs::path& path);

/// This maps a file's bytes, so that only those that are looked at are read. It is empty if it
/// cannot be.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

/// Names a file's content. One that cannot be read counts as empty.
std::string digest_of_file(const fs::path& path);

/// Gives them in order, or none if there is no such folder.
std::vector<fs::path> folder_entries(const fs::path& folder);

/// Gives all that is below a folder, at any depth. Symbolic links are not followed.
std::set<fs::path> entries_below(const fs::path& folder);

/// Writes in place, which suits a file that no one reads yet. Throws if that fails.
void write_file(const fs::path& path, std::string_view content);

/// Readers see the old content or the new, never a part, even if this process is killed.
void write_file_atomically(const fs::path& path, std::string_view content);

/// Gives the absolute path for what a user wrote in a file in `base`. A leading ~/ is the home
/// folder.
fs::path resolve_path(const std::string& written, const fs::path& base);

bool is_inside(const fs::path& path, const fs::path& folder);

}  // namespace lockstep
