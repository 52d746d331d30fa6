#pragma once

#include <map>

#include "binary/aarch64_instructions.hpp"
#include "binary/elf_file.hpp"
#include "binary/exception_tables.hpp"

namespace lockstep::binary {

/// No AArch64 instruction holds a whole address. One gives a page, and others add offsets to that,
/// maybe much later. So this follows each page through the function's registers and stack.
class Aarch64Decoder {
 public:
  explicit Aarch64Decoder(const ElfFile& file) : file_(file) {}

  Code decode(Range function, const ExceptionTable* exceptions);

 private:
  class Flow;

  struct Callee {
    bool returns = true;
    /// A compiler that has seen the callee may keep an address in a register for results.
    bool writes_x0 = true;
    bool writes_x1 = true;
  };

  Callee callee_at(Address address);
  Callee callee_behind_stub(Address stub) const;

  const ElfFile& file_;
  aarch64::Disassembler disassembler_;
  std::map<Address, Callee> callees_;
};

}  // namespace lockstep::binary
