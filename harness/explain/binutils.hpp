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
  std::uint64_t offset = 0;  ///< It counts from the start of its function.
  std::string mnemonic;      ///< It comes with any prefix, as in "lock addq".
  std::string operands;      ///< They lack the addresses that only say where things were linked.
  std::optional<std::uint64_t> target{};  ///< A jump within the function goes here.
  std::string callee{};                   ///< A call, or a jump to another function, goes here.
  double samples = 0;
  bool is_hot = false;  ///< Its basic block has a fair share of the samples.

  std::string text() const { return operands.empty() ? mnemonic : mnemonic + " " + operands; }
};

using Listing = std::vector<Instruction>;

/// Leaves out the function's padding.
Listing disassemble(const fs::path& file, const std::string& symbol, Clock::time_point deadline);

Listing parse_disassembly(const std::string& output, std::uint64_t start, std::uint64_t size);

/// Gives a place such as "force.cpp:42". Where code was inlined, it is the innermost line that is
/// not in Kokkos or a system header.
std::string source_line(const fs::path& file, const std::string& symbol, std::uint64_t offset,
                        Clock::time_point deadline);

}  // namespace lockstep::explain
