// This part of the footprint tracer logs the paths and the variables that a process asks for. One
// that is not there counts too, since a commit may add it.

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "build/preload/file_trace_log.hpp"
#include "side/preload/tracer_support.hpp"
#include "worker/protocol/connection.hpp"

// NOLINTBEGIN(performance-no-int-to-ptr,misc-use-internal-linkage)
namespace lockstep::footprint_log {
namespace {

using file_trace::Call;
using Word = std::intptr_t;
using AnyFunction = Word(Word, Word, Word, Word, Word, Word);

Path log_name;

/// A loop may ask for the same thing millions of times.
bool is_repeated(const char* entry) {
  static std::array<std::atomic<std::uint64_t>, 1U << 12U> recent;
  std::uint64_t hash = 0xcbf29ce484222325;
  for (; *entry != '\0'; ++entry)
    hash = (hash ^ static_cast<unsigned char>(*entry)) * 0x100000001b3;
  return recent[hash % recent.size()].exchange(hash) == hash;
}

void log_call(Call call, const char* folder, const char* text) {
  std::array<char, 2 * path_size> entry;  // NOLINT(*-member-init): it is written at once.
  std::snprintf(entry.data(), entry.size(), "%c%s%s%s", static_cast<char>(call), folder,
                folder[0] == '\0' ? "" : relative_mark, text);
  if (log_name[0] == '\0' || is_repeated(entry.data())) return;
  const int error = errno;
  if (const int log = open_unseen(log_name.data(), O_WRONLY | O_APPEND); log >= 0) {
    ::syscall(SYS_write, log, entry.data(), std::strlen(entry.data()) + 1);
    ::close(log);
  }
  errno = error;
}

/// It is not inlined, as its buffers would keep the caller from ending in a jump.
[[gnu::noinline]] void log_path(Word folder, Word path, Call call = Call::seek) {
  const auto* text = reinterpret_cast<const char*>(path);
  if (text == nullptr || text[0] == '\0') return;
  if (call == Call::load && std::strchr(text, '/') != nullptr) call = Call::seek;
  Path base{};
  if (text[0] != '/' && call != Call::load) {
    const int error = errno;
    std::array<char, 32> link = {"/proc/self/cwd"};
    if (static_cast<int>(folder) != AT_FDCWD)
      std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", static_cast<int>(folder));
    ::syscall(SYS_readlinkat, AT_FDCWD, link.data(), base.data(), base.size() - 1);
    errno = error;
  }
  log_call(call, base.data(), text);
}

Call call_for_flags(Word flags) {
  if ((flags & O_DIRECTORY) != 0) return Call::list;
  if ((flags & (O_TRUNC | O_EXCL)) != 0) return Call::replace;
  return (flags & O_ACCMODE) == O_WRONLY && (flags & O_CREAT) != 0 ? Call::append : Call::seek;
}

Call call_for_mode(Word mode) {
  const auto* letters = reinterpret_cast<const char*>(mode);
  if (letters[0] == 'w') return Call::replace;
  return letters[0] == 'a' && std::strchr(letters, '+') == nullptr ? Call::append : Call::seek;
}

long number_after(std::string_view key, std::string_view text) {
  const std::size_t at = text.find(key);
  long number = -1;
  if (at != std::string_view::npos)
    std::from_chars(text.begin() + at + key.size(), text.end(), number);
  return number;
}

/// Cases that are shuffled get too few marks, so that the harness does not confuse them.
bool holds_row_of_next_case(std::string_view text) {
  static std::pair<long, long> last(-1, -1);
  const std::pair row(number_after(R"("family_index": )", text),
                      number_after(R"("per_family_instance_index": )", text));
  if (row.second < 0 || row <= last) return false;
  last = row;
  return true;
}

}  // namespace

void begin_calls(char** environment) {
  const char* folder = find_variable(environment, file_trace::calls_variable);
  if (folder == nullptr) return;
  std::snprintf(log_name.data(), log_name.size(), "%s/XXXXXX", folder);
  ::close(::mkstemp(log_name.data()));
}

char* traced_getenv(const char* name) __asm__("getenv");
char* traced_getenv(const char* name) {
  if (std::strcmp(name, protocol::end_of_case_variable) == 0) {
    end_case();
  } else {
    log_call(Call::variable, "", name);
  }
  return find_variable(environ, name);
}

/// A program without a worker ends each case by writing its rows to Google Benchmark's report.
ssize_t traced_write(int file, const void* bytes, std::size_t size) __asm__("write");
ssize_t traced_write(int file, const void* bytes, std::size_t size) {
  static auto* const next = next_function<decltype(traced_write)>("write");
  constexpr std::size_t head_of_a_row = 4096;
  if (holds_row_of_next_case({static_cast<const char*>(bytes), std::min(size, head_of_a_row)}))
    end_case();
  return next(file, bytes, size);
}

// All their arguments are words in registers, so one signature passes them on. Each ends in a jump,
// which lets dlopen see who has called it, and search that caller's RUNPATH.
#define LOCKSTEP_TRACE(function, ...)                                                        \
  Word traced_##function(Word a, Word b, Word c, Word d, Word e, Word f) __asm__(#function); \
  Word traced_##function(Word a, Word b, Word c, Word d, Word e, Word f) {                   \
    static auto* const next = next_function<AnyFunction>(#function);                         \
    log_path(__VA_ARGS__);                                                                   \
    return next(a, b, c, d, e, f);                                                           \
  }

LOCKSTEP_TRACE(open, AT_FDCWD, a, call_for_flags(b))
LOCKSTEP_TRACE(open64, AT_FDCWD, a, call_for_flags(b))
LOCKSTEP_TRACE(openat, a, b, call_for_flags(c))
LOCKSTEP_TRACE(openat64, a, b, call_for_flags(c))
LOCKSTEP_TRACE(fopen, AT_FDCWD, a, call_for_mode(b))
LOCKSTEP_TRACE(fopen64, AT_FDCWD, a, call_for_mode(b))
LOCKSTEP_TRACE(freopen, AT_FDCWD, a, call_for_mode(b))
LOCKSTEP_TRACE(freopen64, AT_FDCWD, a, call_for_mode(b))
LOCKSTEP_TRACE(access, AT_FDCWD, a)
LOCKSTEP_TRACE(euidaccess, AT_FDCWD, a)
LOCKSTEP_TRACE(faccessat, a, b)
LOCKSTEP_TRACE(stat, AT_FDCWD, a)
LOCKSTEP_TRACE(stat64, AT_FDCWD, a)
LOCKSTEP_TRACE(lstat, AT_FDCWD, a)
LOCKSTEP_TRACE(lstat64, AT_FDCWD, a)
LOCKSTEP_TRACE(fstatat, a, b)
LOCKSTEP_TRACE(fstatat64, a, b)
LOCKSTEP_TRACE(statx, a, b)
LOCKSTEP_TRACE(opendir, AT_FDCWD, a, Call::list)
LOCKSTEP_TRACE(scandir, AT_FDCWD, a, Call::list)
LOCKSTEP_TRACE(scandir64, AT_FDCWD, a, Call::list)
LOCKSTEP_TRACE(glob, AT_FDCWD, a, Call::list)
LOCKSTEP_TRACE(glob64, AT_FDCWD, a, Call::list)
LOCKSTEP_TRACE(dlopen, AT_FDCWD, a, Call::load)
// Fortified builds, and those for a C library before 2.33, call these.
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*)
LOCKSTEP_TRACE(__open_2, AT_FDCWD, a, call_for_flags(b))
LOCKSTEP_TRACE(__open64_2, AT_FDCWD, a, call_for_flags(b))
LOCKSTEP_TRACE(__openat_2, a, b, call_for_flags(c))
LOCKSTEP_TRACE(__openat64_2, a, b, call_for_flags(c))
LOCKSTEP_TRACE(__xstat, AT_FDCWD, b)
LOCKSTEP_TRACE(__xstat64, AT_FDCWD, b)
LOCKSTEP_TRACE(__lxstat, AT_FDCWD, b)
LOCKSTEP_TRACE(__lxstat64, AT_FDCWD, b)
LOCKSTEP_TRACE(__fxstatat, b, c)
LOCKSTEP_TRACE(__fxstatat64, b, c)
// NOLINTEND(*-reserved-identifier,cert-dcl*)

}  // namespace lockstep::footprint_log
// NOLINTEND(performance-no-int-to-ptr,misc-use-internal-linkage)

__asm__(".globl secure_getenv\n.set secure_getenv, getenv");
