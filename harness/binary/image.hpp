#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "binary/code_reader.hpp"
#include "binary/elf_file.hpp"
#include "binary/unnamed_data.hpp"

namespace lockstep::binary {

using Parts = std::set<const Part*>;

/// This says what a part is, wherever it lies.
struct Contents {
  /// It covers the part's bytes, the names of the parts that it refers to, and the unnamed data
  /// that it refers to. If it cannot be read, it covers the whole file.
  std::string digest;
  bool is_readable = true;

  Parts needs;    ///< It refers to this data, or jumps into the middle of these functions.
  Parts callees;  ///< It calls these functions directly.
  Parts stores;   ///< Its own instructions write to this data.
  Parts exposed;  ///< It takes the addresses of these small variables, and so may change them.
  Parts nearby;   ///< It has an address beside this data, from which an offset could lead there.
  std::set<std::string> symbols;  ///< It binds to these, or has their names as strings.
};

/// Gives a string less what differs between builds and is no change, such as the build's folder.
using TextMask = std::function<std::string(std::string_view text, bool is_for_data)>;

/// This is a program or a library that has a symbol table.
class Image {
 public:
  Image(const fs::path& path, TextMask mask);

  const ElfFile& file() const { return file_; }

  const Contents& contents_of(const Part& part);

  /// Gives what the loader reads or runs without any code's asking: the lists of libraries and of
  /// initialisers, and the initial values of each thread.
  const Contents& header();

  /// Gives the functions that initialise it.
  Parts initialisers() const;

  /// Gives all that may run while the loader is still binding its symbols.
  Parts run_by_loader();

  /// Gives the data that no instruction or pointer leads into.
  Parts unreferenced_data() const;

  /// Gives a digest of each run of bytes that nothing accounts for.
  const std::set<std::string>& leftovers();

  /// Gives a digest of all its parts.
  std::string digest_of_all();

 private:
  class Describer;

  /// Counts the instructions of a function before an address, which padding does not change.
  std::size_t instructions_before(Address address, const Part& function);

  ElfFile file_;
  TextMask mask_;
  CodeReader reader_;
  UnnamedData unnamed_;
  std::unordered_map<const Part*, Contents> contents_;
  std::unordered_map<const Part*, std::vector<Address>> instructions_;
  std::optional<Contents> header_;
  std::optional<std::set<std::string>> leftovers_;
  std::string digest_of_file_;
};

}  // namespace lockstep::binary
