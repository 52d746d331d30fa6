#include "explain/binutils.hpp"

#include <re2/re2.h>

#include <format>
#include <utility>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/process/process.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::explain {
namespace {

std::string output_of(const std::vector<std::string>& arguments, Clock::time_point deadline) {
  try {
    Process process({arguments, {{"LC_ALL", "C"}}});
    return process.wait(deadline) && process.succeeded() ? process.output() : "";
  } catch (const Error&) {
    return "";
  }
}

void read_operands(Instruction& instruction, std::string operands, std::uint64_t start,
                   std::uint64_t size) {
  static const RE2 place(R"((?:0x)?([0-9a-f]+) <(.*?)(?:@plt|@@?[\w.]+|\+0x[0-9a-f]+)*>$)");
  static const RE2 comment(R"(\s+(#|//) .*)");
  static const RE2 displacement(R"(-?0x[0-9a-f]+\(%rip\))");
  const std::string& mnemonic = instruction.mnemonic;
  const bool is_branch = mnemonic.contains("call") || mnemonic.contains("jmp") ||
                         mnemonic.starts_with('j') || mnemonic.starts_with('b') ||
                         mnemonic.starts_with("cb") || mnemonic.starts_with("tb");
  std::uint64_t address = 0;
  std::string name;
  if (is_branch && RE2::PartialMatch(operands, place, RE2::Hex(&address), &name)) {
    if (address - start < size) {
      instruction.target = address - start;
    } else {
      instruction.callee = short_function_name(name);
    }
    instruction.operands = instruction.callee;
    return;
  }
  RE2::Replace(&operands, comment, "");
  RE2::Replace(&operands, place, "");
  RE2::GlobalReplace(&operands, displacement, "(%rip)");
  instruction.operands = trim(operands);
}

}  // namespace

Listing parse_disassembly(const std::string& output, std::uint64_t start, std::uint64_t size) {
  static const RE2 line_form(
      R"(\s*([0-9a-f]+):\s+((?:(?:lock|rep\w*|notrack|bnd|data16|cs) )*\S+)\s*(.*))");
  Listing listing;
  for (const std::string& line : split(output, '\n')) {
    Instruction instruction;
    std::string operands;
    if (!RE2::FullMatch(line, line_form, RE2::Hex(&instruction.offset), &instruction.mnemonic,
                        &operands))
      continue;
    if (instruction.mnemonic.contains("nop") || operands == "%ax,%ax") continue;
    instruction.offset -= start;
    read_operands(instruction, operands, start, size);
    listing.push_back(std::move(instruction));
  }
  return listing;
}

Listing disassemble(const fs::path& file, const std::string& symbol, Clock::time_point deadline) {
  const Symbols symbols(file);
  const Symbol* found = symbols.named(symbol);
  if (found == nullptr) return {};
  return parse_disassembly(
      output_of({"objdump", "-d", "-C", "--no-show-raw-insn",
                 std::format("--start-address={}", found->address),
                 std::format("--stop-address={}", found->address + found->size), file},
                deadline),
      found->address, found->size);
}

std::string source_line(const fs::path& file, const std::string& symbol, std::uint64_t offset,
                        Clock::time_point deadline) {
  static const RE2 line_form(R"((.*/)?([^/?]+:[1-9]\d*)(?: .*)?)");
  if (!has_elf_section(file, ".debug_line")) return "";
  const Symbols symbols(file);
  const Symbol* found = symbols.named(symbol);
  if (found == nullptr) return "";
  std::string innermost;
  for (const std::string& line : split(
           output_of({"addr2line", "-i", "-e", file, std::format("{:#x}", found->address + offset)},
                     deadline),
           '\n')) {
    std::string folder;
    std::string place;
    if (!RE2::FullMatch(line, line_form, &folder, &place)) continue;
    if (!folder.starts_with("/usr/") && !place.starts_with("Kokkos_") &&
        !folder.contains("/desul/"))
      return place;
    if (innermost.empty()) innermost = place;
  }
  return innermost;
}

}  // namespace lockstep::explain
