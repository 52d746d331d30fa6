#pragma once

#include <map>
#include <optional>

#include "binary/aarch64_code.hpp"
#include "binary/elf_file.hpp"
#include "binary/exception_tables.hpp"

namespace lockstep::binary {

/// Reads a file's functions, whichever processor they are for.
class CodeReader {
 public:
  explicit CodeReader(const ElfFile& file);

  Code code_in(Range function);

  /// Gives null if the function has none.
  const ExceptionTable* exception_table_of(Address function) const;

 private:
  const ElfFile& file_;
  std::map<Address, ExceptionTable> exception_tables_;
  std::optional<Aarch64Decoder> aarch64_;
};

}  // namespace lockstep::binary
