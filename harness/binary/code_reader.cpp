#include "binary/code_reader.hpp"

#include "binary/x86_code.hpp"

namespace lockstep::binary {

CodeReader::CodeReader(const ElfFile& file)
    : file_(file), exception_tables_(exception_tables(file)) {
  if (file.machine() == EM_AARCH64) aarch64_.emplace(file);
}

Code CodeReader::code_in(Range function) {
  if (!aarch64_)
    return decode_x86(file_.bytes_in(function), function.begin, file_.fixed_addresses());
  return aarch64_->decode(function, exception_table_of(function.begin));
}

const ExceptionTable* CodeReader::exception_table_of(Address function) const {
  const auto table = exception_tables_.find(function);
  return table == exception_tables_.end() ? nullptr : &table->second;
}

}  // namespace lockstep::binary
