#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process/interrupt.hpp"

/// Both give nothing if the program is missing, fails, or is not done by the deadline.
namespace lockstep::explain {

struct Instruction {
  std::uint64_t offset = 0;  ///< In its function.
  std::string mnemonic;      ///< With any prefix, as in "lock addq".
  std::string operands;      ///< Less the addresses that only say where things were linked.
  std::optional<std::uint64_t> target{};  ///< Of a jump within the function.
  std::string callee{};                   ///< Of a call, or a jump to another function.
  double samples = 0;
  bool is_hot = false;  ///< Its basic block has a fair share of the samples.

  std::string text() const { return operands.empty() ? mnemonic : mnemonic + " " + operands; }
};

using Listing = std::vector<Instruction>;

/// Without its padding.
Listing disassemble(const fs::path& file, const std::string& symbol, Clock::time_point deadline);

Listing parse_disassembly(const std::string& output, std::uint64_t start, std::uint64_t size);

/// Such as "force.cpp:42". Where code was inlined, it is the innermost line that is not in Kokkos
/// or a system header.
std::string source_line(const fs::path& file, const std::string& symbol, std::uint64_t offset,
                        Clock::time_point deadline);

}  // namespace lockstep::explain
