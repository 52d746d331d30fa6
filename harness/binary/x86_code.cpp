#include "binary/x86_code.hpp"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>

namespace lockstep::binary {
namespace {

class Decoder {
 public:
  Decoder(std::string_view bytes, Address start, Range fixed_addresses)
      : bytes_(bytes), start_(start), fixed_addresses_(fixed_addresses) {
    ZydisDecoderInit(&decoder_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  }

  Code decode() && {
    std::size_t no_padding_until = 0;
    for (std::size_t at = 0; at < bytes_.size();) {
      if (!read_at(at)) {
        code_.is_whole = false;
        break;
      }
      if (is_nop() && at >= no_padding_until) {
        const auto [end, is_padding] = nops_from(at);
        no_padding_until = end;
        if (is_padding) at = end;
        continue;
      }
      add_instruction(at);
      at += instruction_.length;
      const ZydisMnemonic name = instruction_.mnemonic;
      if ((name == ZYDIS_MNEMONIC_JMP || name == ZYDIS_MNEMONIC_RET) && is_only_filling_from(at))
        break;
    }
    return std::move(code_);
  }

 private:
  bool read_at(std::size_t at) {
    return at < bytes_.size() &&
           ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder_, &context_, &bytes_[at],
                                                      bytes_.size() - at, &instruction_));
  }

  bool is_nop() const { return instruction_.mnemonic == ZYDIS_MNEMONIC_NOP; }

  /// A function that has no size reaches to the next one, and so holds the linker's filling.
  bool is_only_filling_from(std::size_t at) {
    while (read_at(at) && is_nop()) at += instruction_.length;
    return bytes_.find_first_not_of(std::string_view("\0\xcc", 2), at) == std::string_view::npos;
  }

  /// Gives where they end, and whether they only align what follows. An assembler pads with as few
  /// as it can, so a row of short ones is work that the source has asked for.
  std::pair<std::size_t, bool> nops_from(std::size_t begin) {
    constexpr std::size_t least_alignment = 8;
    constexpr std::size_t most_alignment = 128;
    constexpr std::size_t long_nop = 7;
    std::size_t end = begin;
    int short_nops = 0;
    for (; read_at(end) && is_nop(); end += instruction_.length)
      short_nops += instruction_.length < long_nop ? 1 : 0;
    // The function's own place does not count, or the answer would change as it moves.
    return {end, end % least_alignment == 0 && end - begin < most_alignment && short_nops <= 2};
  }

  void add_instruction(std::size_t at) {
    const auto& raw = instruction_.raw;
    const Address next = start_ + at + instruction_.length;
    const std::size_t position = code_.text.size();
    code_.instructions.push_back(start_ + at);
    if (raw.imm[0].is_relative != 0) {
      // Padding can turn a short jump into a long one, so only its name is kept.
      code_.text += ZydisMnemonicGetString(instruction_.mnemonic);
      take_out({next + raw.imm[0].value.u, Reference::Use::jump}, position, 0);
      return;
    }
    code_.text += bytes_.substr(at, instruction_.length);
    code_.has_indirect_jump |= instruction_.mnemonic == ZYDIS_MNEMONIC_JMP;
    const auto displacement = static_cast<Address>(raw.disp.value);
    if (raw.disp.size == 32 && raw.modrm.mod == 0 && raw.modrm.rm == 5) {
      take_out(access_to(next + displacement), position + raw.disp.offset, raw.disp.size);
    } else if (fixed_addresses_.contains(displacement)) {
      take_out({displacement, Reference::Use::number}, position + raw.disp.offset, raw.disp.size);
    }
    if (fixed_addresses_.contains(raw.imm[0].value.u)) {
      take_out({raw.imm[0].value.u, Reference::Use::number}, position + raw.imm[0].offset,
               raw.imm[0].size);
    }
  }

  Reference access_to(Address target) const {
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
    ZydisDecoderDecodeOperands(&decoder_, &context_, &instruction_, operands.data(),
                               instruction_.operand_count_visible);
    const auto* memory =
        std::ranges::find(operands, ZYDIS_OPERAND_TYPE_MEMORY, &ZydisDecodedOperand::type);
    if (memory == operands.end() || instruction_.mnemonic == ZYDIS_MNEMONIC_LEA) return {target};
    const bool writes = (memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    return {target, writes ? Reference::Use::store : Reference::Use::load, memory->size / 8U};
  }

  void take_out(Reference reference, std::size_t position, std::size_t bits) {
    code_.text.replace(position, bits / 8, bits / 8, '\0');
    reference.position = static_cast<std::uint32_t>(position);
    code_.references.push_back(reference);
  }

  std::string_view bytes_;
  Address start_;
  Range fixed_addresses_;
  ZydisDecoder decoder_{};
  ZydisDecoderContext context_{};
  ZydisDecodedInstruction instruction_{};
  Code code_;
};

}  // namespace

Code decode_x86(std::string_view bytes, Address start, Range fixed_addresses) {
  return Decoder(bytes, start, fixed_addresses).decode();
}

}  // namespace lockstep::binary
