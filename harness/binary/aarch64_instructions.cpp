#include "binary/aarch64_instructions.hpp"

#include <capstone/capstone.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "binary/elf_file.hpp"

namespace lockstep::binary::aarch64 {
namespace {

using Kind = Instruction::Kind;

constexpr std::uint32_t bits(unsigned first, unsigned count) {
  return ((1U << count) - 1) << first;
}

Register register_of(int name) {
  if (name >= ARM64_REG_X0 && name <= ARM64_REG_X28) return name - ARM64_REG_X0;
  if (name >= ARM64_REG_W0 && name <= ARM64_REG_W30) return name - ARM64_REG_W0;
  if (name >= ARM64_REG_D0 && name <= ARM64_REG_D31) return name - ARM64_REG_D0 + stack_pointer + 1;
  if (name == ARM64_REG_X29) return frame_pointer;
  if (name == ARM64_REG_X30) return frame_pointer + 1;
  return name == ARM64_REG_SP ? stack_pointer : no_register;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

std::uint32_t width_of(std::string_view name, std::string_view operands) {
  if (!starts_with_any(name, {"ldr", "str", "ldur", "stur", "ldp", "stp"})) return 0;
  const char size = name.ends_with('b') || name.ends_with('h') || name.ends_with('w')
                        ? name.back()
                        : operands.front();
  constexpr std::string_view sizes = "bbhhwsxdqq";
  return (name[2] == 'p' ? 2U : 1U) << sizes.find(size) / 2;
}

/// Gives its kind, and the bits that its target would be in.
std::pair<Kind, std::uint32_t> kind_of(std::string_view name) {
  constexpr std::uint32_t near = bits(5, 19);
  // Linkers turn one of the first two into the other, which differs in the top bit.
  if (name == "adrp") return {Kind::page, near | bits(29, 3)};
  if (name == "adr") return {Kind::address, near | bits(29, 3)};
  if (name == "b" || name.starts_with("bra") || name == "br") return {Kind::jump, bits(0, 26)};
  if (name == "bl" || name.starts_with("blr")) return {Kind::call, bits(0, 26)};
  if (starts_with_any(name, {"b.", "cbz", "cbnz"})) return {Kind::branch, near};
  if (name == "tbz" || name == "tbnz") return {Kind::branch, bits(5, 14)};
  if (name.starts_with("ret")) return {Kind::ret, 0};
  if (name == "brk") return {Kind::trap, 0};
  if (name == "nop") return {Kind::nop, 0};
  if (name == "mov" || name == "fmov" || name == "csel") return {Kind::copy, 0};
  if (name.starts_with("ld") || name.starts_with("prf")) return {Kind::load, near};
  return {name.starts_with("st") ? Kind::store : Kind::other, 0};
}

/// Gives how many of its first operands it writes. Capstone 4 is wrong about that for aliases.
std::size_t count_of_results(std::string_view name, Kind kind) {
  if (kind >= Kind::store || starts_with_any(name, {"cmp", "cmn", "tst", "ccm", "fcmp", "fccmp"}))
    return 0;
  return kind == Kind::load && (name.ends_with('p') || name == "ldpsw") ? 2 : 1;
}

void describe(const cs_insn& known, Instruction& own) {
  const std::string_view name = known.mnemonic;
  const cs_arm64& detail = known.detail->arm64;  // NOLINT(*-union-access)
  const auto operands = std::span(detail.operands).first(detail.op_count);
  const auto [kind, target_bits] = kind_of(name);
  own.kind = kind;
  const std::size_t results = count_of_results(name, kind);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const cs_arm64_op& operand = operands[i];
    if (operand.type == ARM64_OP_REG)
      (i < results ? own.writes : own.reads).push_back(register_of(operand.reg));
    if (operand.type != ARM64_OP_MEM) continue;
    own.base = register_of(operand.mem.base);
    own.offset = operand.mem.disp;
    if (operand.mem.index != ARM64_REG_INVALID) own.reads.push_back(register_of(operand.mem.index));
    if (operand.mem.index == ARM64_REG_INVALID) own.width = width_of(name, known.op_str);
    const bool has_scaled_offset = (own.word & 0x3b000000U) == 0x39000000U;
    if (has_scaled_offset) own.offset_bits = bits(10, 12);
  }
  if (own.base != no_register || operands.empty() || operands.back().type != ARM64_OP_IMM) return;

  const cs_arm64_op& number = operands.back();
  if (target_bits != 0) {
    own.target = static_cast<Address>(number.imm);
    own.target_bits = target_bits;
    if (kind != Kind::load) return;
    own.kind = Kind::literal;
    own.width = width_of(name, known.op_str);
  } else if ((name == "add" || name == "sub") && known.op_str[0] == 'x') {
    own.kind = Kind::add;
    own.base = own.reads.front();
    own.reads.clear();
    own.offset = (name == "add" ? 1 : -1) * (number.imm << number.shift.value);
    if (name == "add" && number.shift.value == 0) own.offset_bits = bits(10, 12);
  }
}

}  // namespace

Disassembler::Disassembler() {
  if (const cs_err error = cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle_))
    throw Error(ExitCode::failed,
                std::string("Capstone cannot read AArch64 code: ") + cs_strerror(error));
  cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
}

Disassembler::~Disassembler() {
  cs_close(&handle_);
}

std::vector<Instruction> Disassembler::read(std::string_view bytes, Address start) const {
  const auto release = [](cs_insn* each) { cs_free(each, 1); };
  const std::unique_ptr<cs_insn, decltype(release)> known(cs_malloc(handle_), release);
  std::vector<Instruction> all(bytes.size() / instruction_size);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto* code = reinterpret_cast<const std::uint8_t*>(&bytes[i * instruction_size]);
    std::size_t size = instruction_size;
    Address address = start + i * instruction_size;
    all[i].word = value_in<std::uint32_t>(bytes, i * instruction_size);
    // Newer ones, such as SVE's, stay as they are. They have no field for a linker to fill in.
    if (cs_disasm_iter(handle_, &code, &size, &address, known.get())) describe(*known, all[i]);
  }
  return all;
}

}  // namespace lockstep::binary::aarch64
