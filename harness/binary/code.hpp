#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::binary {

using Address = std::uint64_t;  ///< It is as the file has it, before the loader moves anything.

struct Range {
  Address begin = 0;
  Address end = 0;

  bool contains(Address address) const { return address >= begin && address < end; }
  std::uint64_t size() const { return end - begin; }
};

/// This is an address in an instruction or in data.
struct Reference {
  enum class Use : char {
    jump = 'j',  ///< A call counts as one.
    load = 'l',
    store = 's',
    address = 'a',  ///< How far from it the code will read is not known.
    offset = 'o',   ///< It is an address that the code has reached from another, so nothing need
                    ///< start there.
    number = 'n'    ///< It is either an address, or a constant that looks like one.
  };

  Address target = 0;
  Use use = Use::address;
  std::uint32_t width = 0;     ///< A load or a store has so many bytes.
  std::uint32_t position = 0;  ///< It was taken out of its function's text here.
};

struct Code {
  std::string text;  ///< These are its instructions, less their addresses and the padding.
  std::vector<Reference> references;
  std::vector<Address> instructions;  ///< Each that is no padding starts at one of these.
  bool has_indirect_jump = false;
  bool is_whole = true;  ///< It is false if some bytes were no instruction, or an address was lost.
};

}  // namespace lockstep::binary
