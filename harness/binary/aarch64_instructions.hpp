#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "binary/code.hpp"

namespace lockstep::binary::aarch64 {

inline constexpr Address instruction_size = 4;

/// X0 to X30 are 0 to 30, and D0 to D31 follow the stack pointer.
using Register = int;
inline constexpr Register no_register = -1;
inline constexpr Register frame_pointer = 29;
inline constexpr Register stack_pointer = 31;

/// This tells as much of an instruction as it takes to follow an address through a function.
struct Instruction {
  enum class Kind : char {
    other,
    nop,
    page,     ///< It gives the 4 KiB page of its target, to which a later one adds the rest.
    address,  ///< It gives its target.
    literal,  ///< It loads from its target.
    add,      ///< It adds `offset` to `base`.
    copy,     ///< It gives one of the registers that it reads.
    load,
    store,
    call,
    jump,
    branch,  ///< It is a jump that may not be taken.
    ret,
    trap
  };

  std::uint32_t word = 0;
  Kind kind = Kind::other;
  Address target = 0;             ///< A call or a jump through a register has none.
  std::uint32_t target_bits = 0;  ///< These bits of the word give the target.
  std::vector<Register> reads;    ///< The base is not among them.
  std::vector<Register> writes;
  Register base = no_register;
  std::int64_t offset = 0;
  std::uint32_t offset_bits = 0;  ///< It has none if the linker cannot fill in its offset.
  std::uint32_t width = 0;        ///< A load or a store has so many bytes, if that is known.
};

/// This wraps Capstone.
class Disassembler {
 public:
  Disassembler();
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler();

  std::vector<Instruction> read(std::string_view bytes, Address start) const;

 private:
  std::size_t handle_ = 0;
};

}  // namespace lockstep::binary::aarch64
