// This library is preloaded into a build, or into a launch that is not timed, to log the files that
// it uses.
//
// It runs inside any program, also between vfork and exec. So it allocates nothing, holds no file
// open, and needs no C++ library.

#undef _FORTIFY_SOURCE  // It would define open and its like here.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "build/preload/file_trace_log.hpp"

// NOLINTBEGIN(*-avoid-c-arrays,*-variadic-functions,cert-dcl50-cpp,misc-use-internal-linkage)
namespace {

using lockstep::file_trace::Use;

int open_untraced(const char* path, int flags) {
  return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666));
}

void note_descriptor(int file, Use use) {
  const int error = errno;
  const char* folder = std::getenv(lockstep::file_trace::folder_variable);
  struct stat status {};
  if (folder != nullptr && ::fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    char name[PATH_MAX];
    char entry[PATH_MAX + 2] = {static_cast<char>(use)};
    std::snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    const ssize_t length = ::readlink(name, entry + 1, PATH_MAX);
    std::snprintf(name, sizeof name, "%s/%d", folder, ::getpid());
    if (const int log = open_untraced(name, O_WRONLY | O_APPEND | O_CREAT); log >= 0) {
      if (length > 0) ::syscall(SYS_write, log, entry, length + 2);
      ::close(log);
    }
  }
  errno = error;
}

void note_program(const char* path) {
  const int file = open_untraced(path, O_PATH);
  if (file < 0) return;
  note_descriptor(file, Use::run);
  ::close(file);
}

/// The loader opens its files itself, so they are looked up before any can go.
[[gnu::constructor, gnu::destructor]] void note_loaded() {
  const int error = errno;
  note_program("/proc/self/exe");
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
        if (std::strchr(object->dlpi_name, '/') != nullptr) note_program(object->dlpi_name);
        return 0;
      },
      nullptr);
  errno = error;
}

template <class Run, class... Arguments>
Run call_next(const char* name, Arguments... arguments) {
  return reinterpret_cast<Run (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

int open_traced(int folder, const char* path, int flags, mode_t mode) {
  const auto file = static_cast<int>(::syscall(SYS_openat, folder, path, flags, mode));
  if (file >= 0)
    note_descriptor(file, (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY ? Use::read : Use::writable);
  return file;
}

mode_t mode_in(va_list rest, int flags) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

}  // namespace

// Each stands in for the C library's function of the quoted name.
extern "C" {

int traced_open(const char* path, int flags, ...) __asm__("open");
int traced_open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_in(rest, flags);
  va_end(rest);
  return open_traced(AT_FDCWD, path, flags, mode);
}

int traced_openat(int folder, const char* path, int flags, ...) __asm__("openat");
int traced_openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_in(rest, flags);
  va_end(rest);
  return open_traced(folder, path, flags, mode);
}

std::FILE* traced_fopen(const char* path, const char* mode) __asm__("fopen");
std::FILE* traced_fopen(const char* path, const char* mode) {
  auto* stream = call_next<std::FILE*>("fopen", path, mode);
  if (stream == nullptr) return stream;
  note_descriptor(::fileno(stream),
                  mode[0] == 'r' && std::strchr(mode, '+') == nullptr ? Use::read : Use::writable);
  return stream;
}

int traced_execve(const char* path, char** arguments, char** environment) __asm__("execve");
int traced_execve(const char* path, char** arguments, char** environment) {
  note_program(path);  // One that is linked statically will not load the tracer.
  return static_cast<int>(::syscall(SYS_execve, path, arguments, environment));
}

int traced_dlclose(void* handle) __asm__("dlclose");
int traced_dlclose(void* handle) {
  note_loaded();
  return call_next<int>("dlclose", handle);
}

}  // extern "C"
// NOLINTEND(*-avoid-c-arrays,*-variadic-functions,cert-dcl50-cpp,misc-use-internal-linkage)

// These do the same under the names that large-file and fortified builds call.
__asm__(R"(
  .globl open64, __open_2, __open64_2, openat64, __openat_2, __openat64_2, fopen64
  .set open64, open
  .set __open_2, open
  .set __open64_2, open
  .set openat64, openat
  .set __openat_2, openat
  .set __openat64_2, openat
  .set fopen64, fopen
)");
