#pragma once

#include <ucontext.h>

#include <cstdint>
#include <span>

namespace lockstep {

/// Gives the instruction at which a signal came, or 0 on a processor whose registers are not known
/// here.
inline std::uintptr_t interrupted_address([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RIP]);
#elif __aarch64__
  return context.uc_mcontext.pc;
#else
  return 0;
#endif
}

/// Gives the general registers at that time, or none on such a processor.
inline auto registers_of([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return std::span(context.uc_mcontext.gregs).first<REG_RSP>();
#elif __aarch64__
  return std::span(context.uc_mcontext.regs);
#else
  return std::span<const std::uintptr_t>();
#endif
}

}  // namespace lockstep
