// The formats are those of .eh_frame in the Linux Standard Base, and of GCC's language-specific
// data area. No library reads the latter.

#include "binary/exception_tables.hpp"

#include <algorithm>
#include <set>

namespace lockstep::binary {
namespace {

constexpr std::uint8_t omitted = 0xff;
constexpr std::uint8_t varying_size = 0x01;

std::size_t size_of_encoded(std::uint8_t encoding) {
  constexpr unsigned four_bytes = 3;
  return (encoding & 7U) == four_bytes ? 4 : 8;
}

class Cursor {
 public:
  Cursor(const ElfFile& file, Address at) : file_(file), at_(at) {}

  Address at() const { return at_; }

  template <class Value>
  Value fixed() {
    at_ += sizeof(Value);
    return value_in<Value>(file_.bytes_at(at_ - sizeof(Value)));
  }

  std::uint8_t byte() { return fixed<std::uint8_t>(); }

  /// This is LEB128: seven bits in each byte, of which only the last has its top bit clear.
  std::uint64_t varying() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint8_t next = byte();
      value |= std::uint64_t{next & 0x7fU} << shift;
      if (next < 0x80) break;
    }
    return value;
  }

  std::int64_t signed_varying() {
    const Address begin = at_;
    const std::uint64_t value = varying();
    const std::uint64_t unused = 64 - std::min<std::uint64_t>(7 * (at_ - begin), 64);
    return static_cast<std::int64_t>(value << unused) >> unused;
  }

  Address pointer(std::uint8_t encoding) {
    if (encoding == varying_size) return varying();
    constexpr unsigned from_here = 0x10;
    const Address place = at_;
    const auto value = size_of_encoded(encoding) == 4
                           ? static_cast<Address>(std::int64_t{fixed<std::int32_t>()})
                           : fixed<Address>();
    return value != 0 && (encoding & 0x70U) == from_here ? place + value : value;
  }

 private:
  const ElfFile& file_;
  Address at_;
};

struct Encodings {
  std::uint8_t function = 0;
  std::uint8_t table = omitted;
};

/// Reads a common information entry, from after its identifier.
Encodings read_encodings(Cursor in) {
  in.byte();
  std::string letters;
  while (const std::uint8_t letter = in.byte()) letters += static_cast<char>(letter);
  // These are two alignments, the return register and the length of what follows.
  for (int field = 0; field < 4; ++field) in.varying();
  Encodings encodings;
  for (const char letter : letters) {
    if (letter == 'P') in.pointer(in.byte());
    if (letter == 'L') encodings.table = in.byte();
    if (letter == 'R') encodings.function = in.byte();
  }
  return encodings;
}

/// Gives the address of each function's table.
std::map<Address, Address> find_tables(const ElfFile& file, Range frames) {
  std::map<Address, Encodings> common;
  std::map<Address, Address> tables;
  for (Address entry = frames.begin; entry < frames.end;) {
    Cursor in(file, entry);
    const auto length = in.fixed<std::uint32_t>();
    const Address body = in.at();
    if (const auto back = in.fixed<std::uint32_t>(); back == 0) {
      common[entry] = read_encodings(in);
    } else if (const Encodings& encodings = common[body - back]; encodings.table != omitted) {
      const Address function = in.pointer(encodings.function);
      in.pointer(encodings.function);
      in.varying();
      if (const Address table = in.pointer(encodings.table)) tables[function] = table;
    }
    entry = body + length;
  }
  return tables;
}

ExceptionTable read_table(const ElfFile& file, Address start) {
  Cursor in(file, start);
  if (const std::uint8_t base = in.byte(); base != omitted) in.pointer(base);
  const std::uint8_t encoding = in.byte();
  const std::uint64_t to_types = encoding == omitted ? 0 : in.varying();
  const Address end_of_types = in.at() + to_types;
  const Address calls = in.at();
  const std::uint8_t encoding_of_calls = in.byte();
  const std::uint64_t length_of_calls = in.varying();
  const Address actions = in.at() + length_of_calls;

  // Only the actions say how many of them there are, and which types they name.
  ExceptionTable table;
  const auto add_type = [&](std::uint64_t number) {
    table.types.push_back(
        Cursor(file, end_of_types - number * size_of_encoded(encoding)).pointer(encoding));
  };
  Address end = actions;
  std::set<Address> seen;
  while (in.at() < actions && file.section_at(in.at()) != nullptr) {
    const Address call = in.pointer(encoding_of_calls);
    const Address length = in.pointer(encoding_of_calls);
    if (const Address landing_pad = in.pointer(encoding_of_calls))
      table.handlers.push_back({{call, call + length}, landing_pad});
    const std::uint64_t first = in.varying();
    for (Address next = actions + first - 1; first > 0 && seen.insert(next).second;) {
      Cursor action(file, next);
      const std::int64_t filter = action.signed_varying();
      const Address link = action.at();
      if (const std::int64_t step = action.signed_varying())
        next = link + static_cast<Address>(step);
      end = std::max(end, action.at());
      if (filter > 0) add_type(static_cast<std::uint64_t>(filter));
      if (filter >= 0) continue;
      // A negative one leads to the list of a throw() specification.
      Cursor list(file, end_of_types + static_cast<Address>(-filter) - 1);
      while (const std::uint64_t number = list.varying()) add_type(number);
    }
  }
  table.actions = file.bytes_in({calls, end});
  return table;
}

}  // namespace

std::map<Address, ExceptionTable> exception_tables(const ElfFile& file) {
  std::map<Address, ExceptionTable> tables;
  for (const ElfSection& section : file.sections()) {
    if (section.name != ".eh_frame") continue;
    for (const auto& [function, table] : find_tables(file, range_of(section)))
      tables[function] = read_table(file, table);
  }
  return tables;
}

}  // namespace lockstep::binary
