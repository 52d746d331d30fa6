#pragma once

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstdint>

#include "base/signal_context.hpp"

/// A preloaded library uses these to stop a function of its own process at its first instruction.
// NOLINTBEGIN(performance-no-int-to-ptr)
namespace lockstep::breakpoint {

// The harness asks for none on any third kind of machine.
#ifdef __aarch64__
using Opcode = std::uint32_t;
inline constexpr Opcode trap = 0xd4200000;
inline constexpr std::uintptr_t skipped_by_trap = 0;
#else
using Opcode = std::uint8_t;
inline constexpr Opcode trap = 0xcc;
inline constexpr std::uintptr_t skipped_by_trap = 1;
#endif

inline bool make_writable(std::uintptr_t code, std::size_t size) {
  const std::uintptr_t offset = code % static_cast<std::uintptr_t>(::getpagesize());
  return ::mprotect(reinterpret_cast<void*>(code - offset), size + offset,
                    PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

inline Opcode read_code(std::uintptr_t place) {
  return *reinterpret_cast<const Opcode*>(place);
}

inline void write_code(std::uintptr_t place, Opcode code) {
  *reinterpret_cast<volatile Opcode*>(place) = code;
  __builtin___clear_cache(reinterpret_cast<char*>(place),
                          reinterpret_cast<char*>(place + sizeof code));
}

/// Gives the address of the trap that has raised a SIGTRAP.
inline std::uintptr_t place_of(const ucontext_t& context) {
  return interrupted_address(context) - skipped_by_trap;
}

inline void resume_at([[maybe_unused]] ucontext_t& context, [[maybe_unused]] std::uintptr_t place) {
#ifdef __x86_64__
  context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(place);
#elif __aarch64__
  context.uc_mcontext.pc = place;
#endif
}

}  // namespace lockstep::breakpoint
// NOLINTEND(performance-no-int-to-ptr)
