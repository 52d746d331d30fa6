#include "base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr mode_t file_mode = 0666;

void write_all(const Descriptor& file, std::string_view content, const std::string& action) {
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0 && errno == EINTR) continue;
    content.remove_prefix(static_cast<std::size_t>(checked(static_cast<int>(written), action)));
  }
}

/// Where the file system allows it, the draft gets its name only once it is whole.
void write_draft(const fs::path& draft, std::string_view content, const std::string& action) {
  const Descriptor unnamed(
      ::open(draft.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, file_mode));
  if (unnamed) {
    write_all(unnamed, content, action);
    checked(::fsync(unnamed.get()), action);
    const std::string handle = "/proc/self/fd/" + std::to_string(unnamed.get());
    if (::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
  }
  const Descriptor named(
      checked(::open(draft.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, file_mode), action));
  write_all(named, content, action);
  checked(::fsync(named.get()), action);
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int checked(int result, std::string_view action) {
  if (result >= 0) return result;
  const std::string cause = std::strerror(errno);
  throw Error(ExitCode::failed, "cannot " + std::string(action) + ": " + cause);
}

std::optional<std::string> read_file(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path, ignored)) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

MappedFile::MappedFile(const fs::path& path) {
  std::error_code is_no_file;
  const std::uintmax_t size = fs::file_size(path, is_no_file);
  if (is_no_file) return;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return;
  start_ = start;
  size_ = size;
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) ::munmap(start_, size_);
}

std::string digest_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(1U << 20U, '\0');
  std::string digests;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    digests += digest({piece.data(), static_cast<std::size_t>(file.gcount())});
  }
  return digest(digests);
}

std::vector<fs::path> folder_entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> found(fs::directory_iterator(folder, absent), fs::directory_iterator{});
  std::ranges::sort(found);
  return found;
}

std::set<fs::path> entries_below(const fs::path& folder) {
  std::error_code absent;
  return {fs::recursive_directory_iterator(folder, absent), fs::recursive_directory_iterator()};
}

void write_file(const fs::path& path, std::string_view content) {
  const std::string action = "write " + path.string();
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  write_all(Descriptor(checked(file, action)), content, action);
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  const std::string action = "write " + path.string();
  if (fs::exists(path) && !fs::is_regular_file(path)) {  // A pipe or device cannot be replaced.
    write_file(path, content);
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft =
      target.parent_path() / ("." + target.filename().string() + "." + std::to_string(::getpid()));
  try {
    write_draft(draft, content, action);
    checked(::rename(draft.c_str(), target.c_str()), action);
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

fs::path resolve_path(const std::string& written, const fs::path& base) {
  const fs::path path = written.starts_with("~/")
                            ? fs::path(environment_value("HOME")) / written.substr(2)
                            : base / written;
  return fs::absolute(path).lexically_normal();
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace lockstep
