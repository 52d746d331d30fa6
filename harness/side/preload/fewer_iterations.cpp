// This library shortens the benchmarks that fix their Iterations, in a program that has no worker
// to do that for it. It uses a breakpoint, since Google Benchmark is often linked statically.
//
// A benchmark's name holds its count. So the harness sees whether this has worked.

#include "side/preload/fewer_iterations.hpp"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "side/preload/breakpoint.hpp"

// NOLINTBEGIN(performance-no-int-to-ptr)
namespace lockstep::fewer_iterations {
namespace {

std::int64_t own_count = 0;
std::int64_t fewer = 0;
std::uintptr_t iterations = 0;
breakpoint::Opcode first_code = 0;

void* set_iterations(void* benchmark, std::int64_t count) {
  breakpoint::write_code(iterations, first_code);
  void* result = reinterpret_cast<decltype(&set_iterations)>(iterations)(
      benchmark, count == own_count ? fewer : count);
  breakpoint::write_code(iterations, breakpoint::trap);
  return result;
}

void on_breakpoint(int /*signal*/, siginfo_t* /*info*/, void* interrupted) {
  ucontext_t& context = *static_cast<ucontext_t*>(interrupted);
  if (breakpoint::place_of(context) != iterations) ::_exit(128 + SIGTRAP);
  breakpoint::resume_at(context, reinterpret_cast<std::uintptr_t>(&set_iterations));
}

/// The result is 0 in a process without Google Benchmark, such as a shell that starts the program.
std::uintptr_t find_iterations(std::uintptr_t address, const char* program) {
  std::array<char, PATH_MAX> own{};
  if (address != 0 && ::realpath("/proc/self/exe", own.data()) != nullptr &&
      std::strcmp(own.data(), program) == 0)
    return _r_debug.r_map->l_addr + address;
  for (const char* symbol : symbols) {
    if (void* found = ::dlsym(RTLD_DEFAULT, symbol)) return reinterpret_cast<std::uintptr_t>(found);
  }
  return 0;
}

[[gnu::constructor]] void arm() {
  char* rest = std::getenv(variable);
  if (rest == nullptr) return;
  own_count = std::strtoll(rest, &rest, 10);
  fewer = std::strtoll(rest, &rest, 10);
  const std::uintptr_t address = std::strtoull(rest, &rest, 10);
  iterations = find_iterations(address, rest + 1);
  if (iterations == 0 || !breakpoint::make_writable(iterations, sizeof first_code)) return;
  struct sigaction action {};
  action.sa_sigaction = on_breakpoint;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGTRAP, &action, nullptr);
  first_code = breakpoint::read_code(iterations);
  breakpoint::write_code(iterations, breakpoint::trap);
}

}  // namespace
}  // namespace lockstep::fewer_iterations
// NOLINTEND(performance-no-int-to-ptr)
