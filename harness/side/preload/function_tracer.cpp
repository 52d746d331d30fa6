// This part of the footprint tracer learns which functions a process enters. It puts a breakpoint
// on each, and takes that away at its first hit. So the program soon runs at its usual speed.
//
// The library is initialised before all others, the C library included, so that it sees their
// static initialisers. It therefore allocates nothing, and gets the environment from the loader.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "side/preload/breakpoint.hpp"
#include "side/preload/footprint_log.hpp"
#include "side/preload/tracer_support.hpp"

// NOLINTBEGIN(performance-no-int-to-ptr,misc-use-internal-linkage)
namespace lockstep::footprint_log {
namespace {

using breakpoint::Opcode;

struct TracedImage {
  std::uintptr_t base = 0;
  std::span<const std::uint64_t> functions;
  Opcode* replaced = nullptr;
  std::uint8_t* entered = nullptr;  ///< It is a shared mapping, which outlasts any kind of exit.
  Path log_name{};
};

std::array<TracedImage, 256> images;
std::size_t image_count = 0;

using SetAction = int(int, const struct sigaction*, struct sigaction*);

void on_breakpoint(int /*signal*/, siginfo_t* /*info*/, void* interrupted) {
  ucontext_t& context = *static_cast<ucontext_t*>(interrupted);
  const std::uintptr_t place = breakpoint::place_of(context);
  for (const TracedImage& image : std::span(images).first(image_count)) {
    const auto found = std::ranges::lower_bound(image.functions, place - image.base);
    if (found == image.functions.end() || *found != place - image.base) continue;
    const auto index = found - image.functions.begin();
    if (image.replaced[index] == breakpoint::trap) break;
    image.entered[index] = 1;
    breakpoint::write_code(place, image.replaced[index]);
    breakpoint::resume_at(context, place);
    return;
  }
  ::_exit(128 + SIGTRAP);  // It was the program's own, which would have ended it too.
}

void* map(std::size_t size, int flags, int file) {
  void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, file, 0);
  return start == MAP_FAILED ? nullptr : start;
}

bool make_code_writable(const dl_phdr_info& loaded) {
  return std::ranges::all_of(std::span(loaded.dlpi_phdr, loaded.dlpi_phnum), [&](const auto& each) {
    return each.p_type != PT_LOAD || (each.p_flags & PF_X) == 0 ||
           breakpoint::make_writable(loaded.dlpi_addr + each.p_vaddr, each.p_memsz);
  });
}

struct Plan {
  const char* log_folder;
  int number;
  std::span<const char> bytes;
};

int arm_if_planned(dl_phdr_info* loaded, std::size_t /*size*/, void* data) {
  const Plan& plan = *static_cast<Plan*>(data);
  Path real{};
  const char* name = loaded->dlpi_name[0] == '\0' ? "/proc/self/exe" : loaded->dlpi_name;
  if (::realpath(name, real.data()) == nullptr ||
      std::strcmp(real.data(), plan.bytes.data()) != 0 || !make_code_writable(*loaded))
    return 0;

  const std::size_t count = (plan.bytes.size() - path_size) / sizeof(std::uint64_t);
  Path log_name{};
  std::snprintf(log_name.data(), log_name.size(), "%s/%d-XXXXXX", plan.log_folder, plan.number);
  const int log = ::mkstemp(log_name.data());
  if (log < 0) return 1;
  const TracedImage image{
      loaded->dlpi_addr,
      {reinterpret_cast<const std::uint64_t*>(&plan.bytes[path_size]), count},
      static_cast<Opcode*>(map(count * sizeof(Opcode), MAP_PRIVATE | MAP_ANONYMOUS, -1)),
      ::ftruncate(log, static_cast<off_t>(count)) == 0
          ? static_cast<std::uint8_t*>(map(count, MAP_SHARED, log))
          : nullptr,
      log_name};
  ::close(log);
  if (image.replaced == nullptr || image.entered == nullptr) return 1;
  images[image_count++] = image;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uintptr_t start = image.base + image.functions[i];
    image.replaced[i] = breakpoint::read_code(start);
    breakpoint::write_code(start, breakpoint::trap);
  }
  return 1;
}

using SetMask = int(int, const sigset_t*, sigset_t*);

/// A thread that has blocked the signal would be killed by its first breakpoint.
int set_mask_without_trap(SetMask* set_mask, int how, const sigset_t* signals, sigset_t* old) {
  if (signals == nullptr || how == SIG_UNBLOCK) return set_mask(how, signals, old);
  sigset_t others = *signals;
  sigdelset(&others, SIGTRAP);
  return set_mask(how, &others, old);
}

[[gnu::constructor]] void arm(int /*count*/, char** /*arguments*/, char** environment) {
  const char* plans = find_variable(environment, plan_variable);
  const char* log = find_variable(environment, log_variable);
  begin_calls(environment);
  if (plans == nullptr || log == nullptr) return;
  struct sigaction action {};
  action.sa_sigaction = on_breakpoint;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  next_function<SetAction>("sigaction")(SIGTRAP, &action, nullptr);
  for (int number = 0; image_count < images.size(); ++number) {
    Path name{};
    std::snprintf(name.data(), name.size(), "%s/%d", plans, number);
    const int file = open_unseen(name.data(), O_RDONLY);
    if (file < 0) return;
    const auto size = static_cast<std::size_t>(::lseek(file, 0, SEEK_END));
    const auto* bytes = static_cast<const char*>(map(size, MAP_PRIVATE, file));
    ::close(file);
    Plan plan{log, number, {bytes, size}};
    if (bytes != nullptr) ::dl_iterate_phdr(arm_if_planned, &plan);
  }
}

}  // namespace

void end_case() {
  for (const TracedImage& image : std::span(images).first(image_count)) {
    const std::size_t count = image.functions.size();
    const int log = open_unseen(image.log_name.data(), O_WRONLY | O_APPEND);
    const bool is_kept =
        ::syscall(SYS_write, log, image.entered, count) == static_cast<long>(count);
    ::close(log);
    for (std::size_t i = 0; is_kept && i < count; ++i) {
      if (std::exchange(image.entered[i], 0) != 0)
        breakpoint::write_code(image.base + image.functions[i], breakpoint::trap);
    }
  }
}

// Each stands in for the C library's function of the quoted name. They keep the signal for the
// tracer, as Fortran's run-time library and crash reporters would take it for themselves.

int guarded_sigaction(int signal, const struct sigaction* action,
                      struct sigaction* old) __asm__("sigaction");
int guarded_sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
  auto* set_action = next_function<SetAction>("sigaction");
  if (action == nullptr || signal == SIGTRAP) return set_action(signal, nullptr, old);
  struct sigaction own = *action;
  sigdelset(&own.sa_mask, SIGTRAP);
  return set_action(signal, &own, old);
}

sighandler_t guarded_signal(int signal, sighandler_t handler) __asm__("signal");
sighandler_t guarded_signal(int signal, sighandler_t handler) {
  return signal == SIGTRAP
             ? SIG_DFL
             : next_function<sighandler_t(int, sighandler_t)>("signal")(signal, handler);
}

int guarded_sigprocmask(int how, const sigset_t* signals, sigset_t* old) __asm__("sigprocmask");
int guarded_sigprocmask(int how, const sigset_t* signals, sigset_t* old) {
  static auto* const next = next_function<SetMask>("sigprocmask");
  return set_mask_without_trap(next, how, signals, old);
}

int guarded_thread_mask(int how, const sigset_t* signals, sigset_t* old) __asm__("pthread_sigmask");
int guarded_thread_mask(int how, const sigset_t* signals, sigset_t* old) {
  static auto* const next = next_function<SetMask>("pthread_sigmask");
  return set_mask_without_trap(next, how, signals, old);
}

}  // namespace lockstep::footprint_log
// NOLINTEND(performance-no-int-to-ptr,misc-use-internal-linkage)
