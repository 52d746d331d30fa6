#include "binary/aarch64_code.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace lockstep::binary {
namespace aarch64 {

/// This is an address, or a part of one, that a register or the stack holds.
struct Value {
  /// GCC reaches all of a source's data by offsets from one address, which is its section anchor.
  enum class Stage : char { page, address, offset_address };

  Stage stage = Stage::page;
  Address address = 0;
  std::size_t source = 0;  ///< A page came from this instruction.

  auto operator<=>(const Value&) const = default;
};

}  // namespace aarch64

namespace {

using aarch64::Instruction;
using aarch64::instruction_size;
using aarch64::no_register;
using aarch64::Register;
using aarch64::Value;
using Kind = Instruction::Kind;

constexpr Address page_size = 4096;

/// This is a register with an offset of -1, or the slot of the stack at an offset from a register.
using Place = std::pair<Register, std::int64_t>;

Place in_register(Register each) {
  return {each, -1};
}

using Stage = Value::Stage;

/// This holds every address that each place may have, on any path.
using State = std::set<std::pair<Place, Value>>;

auto entries_of(const State& state, Place place) {
  return std::ranges::subrange(state.lower_bound({place, {}}),
                               state.lower_bound({{place.first, place.second + 1}, {}}));
}

std::vector<Value> values_in(const State& state, Place place) {
  std::vector<Value> values;
  for (const auto& entry : entries_of(state, place)) values.push_back(entry.second);
  return values;
}

void assign(State& state, Place place, const std::vector<Value>& values) {
  if (place.first == no_register) return;
  const auto old = entries_of(state, place);
  state.erase(old.begin(), old.end());
  for (const Value& value : values) state.emplace(place, value);
}

bool is_on_stack(const Instruction& each) {
  return each.base == aarch64::stack_pointer || each.base == aarch64::frame_pointer;
}

/// Gives the slot of the first or second register that a load or a store names.
Place slot_of(const Instruction& each, std::size_t number) {
  return {each.base, each.offset + static_cast<std::int64_t>(number * sizeof(Address))};
}

/// Gives which of them only align what follows, or fill the room up to the next function.
std::vector<bool> padding_among(const std::vector<Instruction>& all, Address start) {
  constexpr Address most_alignment = 128;
  std::vector<bool> is_padding(all.size());
  std::size_t end = all.size();
  for (; end > 0 && (all[end - 1].kind == Kind::nop || all[end - 1].word == 0); --end)
    is_padding[end - 1] = true;
  for (std::size_t first = 0; first < end; ++first) {
    std::size_t next = first;
    while (all[next].kind == Kind::nop) ++next;
    const Address aligned = (start + next * instruction_size) | most_alignment;
    // A nop at the very start is there for a landing pad, wherever the function lies.
    const bool aligns = first > 0 && (next - first) * instruction_size < (aligned & -aligned);
    for (; first < next; ++first) is_padding[first] = aligns;
  }
  return is_padding;
}

}  // namespace

class Aarch64Decoder::Flow {
 public:
  Flow(Aarch64Decoder& decoder, Range function, const ExceptionTable* exceptions)
      : decoder_(decoder),
        function_(function),
        exceptions_(exceptions),
        all_(decoder.disassembler_.read(decoder.file_.bytes_in(function), function.begin)),
        is_padding_(padding_among(all_, function.begin)),
        found_(all_.size()) {
    for (Instruction& each : all_) {
      // This is how a linker avoids erratum 843419 of the Cortex-A53.
      if (each.kind == Kind::address && each.target % page_size == 0 &&
          !function.contains(each.target))
        each.kind = Kind::page;
    }
  }

  Code decode() && {
    reach(function_.begin, {});
    follow();
    // What is still unreached may be any case of a jump table.
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (found_[i].is_reached || is_padding_[i]) continue;
      cases_.push_back(address_of(i));
      reach(address_of(i), at_indirect_jumps_);
      follow();
    }
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (!is_padding_[i]) write_out(i);
    }
    return std::move(code_);
  }

 private:
  struct Found {
    bool is_reached = false;
    bool is_used = false;  ///< It gives a page or saves one, and a later instruction takes it.
    bool needs_use = false;
    bool has_low_bits = false;  ///< Its offset is the rest of an address.
    std::set<std::pair<Address, Reference::Use>> targets;
  };

  Address address_of(std::size_t i) const { return function_.begin + i * instruction_size; }

  void reach(Address address, const State& state) {
    if (!function_.contains(address)) return;
    const std::size_t i = (address - function_.begin) / instruction_size;
    const auto [known, is_new] = states_.try_emplace(i);
    const std::size_t size = known->second.size();
    known->second.insert(state.begin(), state.end());
    if (is_new || known->second.size() > size) open_.insert(i);
  }

  void follow() {
    while (!open_.empty()) {
      std::size_t i = open_.extract(open_.begin()).value();
      for (State state = states_.at(i); i < all_.size() && step(i, state);) {
        if (!states_.contains(++i)) continue;
        reach(address_of(i), state);
        break;
      }
    }
  }

  /// Says whether the next instruction may follow.
  bool step(std::size_t i, State& state) {
    const Instruction& each = all_[i];
    found_[i].is_reached = true;
    std::vector<Value> result = add_offset(i, state);
    for (const Register source : each.reads) {
      for (const Value& value : values_in(state, in_register(source))) {
        const bool is_kept =
            each.kind == Kind::copy || (each.kind == Kind::store && is_on_stack(each));
        if (value.stage == Stage::page && !is_kept) code_.is_whole = false;
        if (each.kind != Kind::load)
          result.push_back(value);  // An index may come before an offset.
      }
    }
    if (each.kind == Kind::page) result = {{Stage::page, each.target, i}};
    if (each.kind == Kind::address && !function_.contains(each.target))
      result = {{Stage::address, each.target}};
    for (const Register written : each.writes) assign(state, in_register(written), result);
    if (is_on_stack(each)) use_stack(i, state);
    return pass_on(i, state);
  }

  /// Notes where the base and the offset lead, and gives the sum if that is the result.
  std::vector<Value> add_offset(std::size_t i, const State& state) {
    using Use = Reference::Use;
    const Instruction& each = all_[i];
    std::vector<Value> sums;
    for (const Value& base : values_in(state, in_register(each.base))) {
      const bool is_page = base.stage == Stage::page;
      if (is_page) {
        found_[base.source].is_used = found_[i].has_low_bits = true;
        if (each.offset_bits == 0) code_.is_whole = false;
      }
      const Address target = base.address + static_cast<Address>(each.offset);
      const Use access = each.kind == Kind::store ? Use::store : Use::load;
      found_[i].targets.emplace(target, each.width > 0 ? access
                                        : is_page      ? Use::address
                                                       : Use::offset);
      // A pointer that a loop advances would have no end of values.
      if (each.kind == Kind::add && base.stage != Stage::offset_address)
        sums.push_back({is_page ? Stage::address : Stage::offset_address, target});
    }
    return sums;
  }

  void use_stack(std::size_t i, State& state) {
    const Instruction& each = all_[i];
    for (std::size_t n = 0; each.kind == Kind::load && n < each.writes.size(); ++n)
      assign(state, in_register(each.writes[n]), values_in(state, slot_of(each, n)));
    for (std::size_t n = 0; each.kind == Kind::store && n < each.reads.size(); ++n) {
      std::vector<Value> values = values_in(state, in_register(each.reads[n]));
      for (Value& value : values) {
        if (value.stage != Stage::page) continue;
        // From here on the store stands for the page, so that a load that is missed shows.
        found_[value.source].is_used = found_[i].needs_use = true;
        value.source = i;
      }
      assign(state, slot_of(each, n), values);
    }
  }

  bool pass_on(std::size_t i, State& state) {
    const Instruction& each = all_[i];
    if (each.kind == Kind::call) return call(i, state);
    if (each.kind == Kind::jump && each.target == 0) {
      code_.has_indirect_jump = true;
      at_indirect_jumps_.insert(state.begin(), state.end());
      for (const Address place : cases_) reach(place, at_indirect_jumps_);
    } else if (each.kind == Kind::jump || each.kind == Kind::branch) {
      reach(each.target, state);
    }
    return each.kind != Kind::jump && each.kind < Kind::ret;
  }

  bool call(std::size_t i, State& state) {
    const Callee callee = decoder_.callee_at(all_[i].target);
    if (callee.writes_x0) assign(state, in_register(0), {});
    if (callee.writes_x1) assign(state, in_register(1), {});
    if (exceptions_ == nullptr) return callee.returns;
    for (const auto& [calls, landing_pad] : exceptions_->handlers) {
      if (calls.contains(i * instruction_size)) reach(function_.begin + landing_pad, state);
    }
    return callee.returns;
  }

  /// Says whether it has or needs a part of an address that was not followed.
  bool is_unreadable(std::size_t i) const {
    const Instruction& each = all_[i];
    const ElfFile& file = decoder_.file_;
    const bool starts_fixed_address = (each.word & 0xdfffffe0U) == 0xd2e00000U;  // #0, lsl #48
    const Part* jumped_to = each.kind == Kind::jump ? file.part_at(each.target) : nullptr;
    return ((each.kind == Kind::page || found_[i].needs_use) && !found_[i].is_used) ||
           (each.kind == Kind::literal && function_.contains(each.target)) ||
           (starts_fixed_address && file.fixed_addresses().size() > 0) ||
           (jumped_to != nullptr && jumped_to->symbol.contains("843419"));
  }

  void write_out(std::size_t i) {
    using Use = Reference::Use;
    const Instruction& each = all_[i];
    const auto position = static_cast<std::uint32_t>(code_.text.size());
    const std::uint32_t word =
        each.word & ~each.target_bits & ~(found_[i].has_low_bits ? each.offset_bits : 0);
    code_.text.append(reinterpret_cast<const char*>(&word), sizeof word);
    code_.instructions.push_back(address_of(i));
    if (is_unreadable(i)) code_.is_whole = false;
    for (const auto& [target, use] : found_[i].targets)
      code_.references.push_back({target, use, each.width, position});
    if (each.target_bits == 0 || each.kind == Kind::page) return;
    const Use use = each.kind >= Kind::call ? Use::jump : each.width > 0 ? Use::load : Use::address;
    code_.references.push_back({each.target, use, each.width, position});
  }

  Aarch64Decoder& decoder_;
  Range function_;
  const ExceptionTable* exceptions_;
  std::vector<Instruction> all_;
  std::vector<bool> is_padding_;
  std::vector<Found> found_;
  std::map<std::size_t, State> states_;  ///< They are those of the instructions that are jumped to.
  std::set<std::size_t> open_;
  std::vector<Address> cases_;
  State at_indirect_jumps_;
  Code code_;
};

Code Aarch64Decoder::decode(Range function, const ExceptionTable* exceptions) {
  return Flow(*this, function, exceptions).decode();
}

Aarch64Decoder::Callee Aarch64Decoder::callee_at(Address address) {
  const auto [known, is_new] = callees_.try_emplace(address);
  if (!is_new) return known->second;
  const ElfSection* section = file_.section_at(address);
  if (section != nullptr && is_plt(*section)) return known->second = callee_behind_stub(address);
  const Part* function = file_.part_at(address);
  if (function == nullptr) return {};

  Callee own{false, false, false};
  for (const Instruction& each :
       disassembler_.read(file_.bytes_in(function->range), function->range.begin)) {
    own.returns |= each.kind == Kind::ret;
    own.writes_x0 |= std::ranges::contains(each.writes, 0);
    own.writes_x1 |= std::ranges::contains(each.writes, 1);
    const bool may_leave = each.kind >= Kind::call && each.kind <= Kind::branch;
    const bool is_all_known =
        own.writes_x0 && own.writes_x1 && (own.returns || each.kind == Kind::call);
    if (!may_leave || is_all_known || function->range.contains(each.target)) continue;
    const Callee next = callee_at(each.target);
    own = {own.returns || (next.returns && each.kind != Kind::call),
           own.writes_x0 || next.writes_x0, own.writes_x1 || next.writes_x1};
  }
  return known->second = own;
}

Aarch64Decoder::Callee Aarch64Decoder::callee_behind_stub(Address stub) const {
  constexpr std::array never_return = {"abort",         "exit",           "_Unwind_Resume",
                                       "__cxa_throw",   "__cxa_rethrow",  "__stack_chk_fail",
                                       "__assert_fail", "_ZSt9terminatev"};
  Address slot = 0;  // A stub has one page, and one load from it.
  for (const Instruction& each :
       disassembler_.read(file_.bytes_in({stub, stub + longest_stub}), stub))
    slot += each.kind == Kind::load ? static_cast<Address>(each.offset) : each.target;
  const auto pointer = file_.pointers().find(slot);
  const std::string_view name = pointer == file_.pointers().end() ? "" : pointer->second.symbol;
  const bool throws = name.starts_with("_ZSt") && name.contains("__throw_");
  return {.returns = !throws && !std::ranges::contains(never_return, name)};
}

}  // namespace lockstep::binary
