#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lines.hpp"

namespace lockstep::readers {

/// This holds what the lines above a table say of how it was made: a job script's command, the
/// variables that it exports, a remark such as "on nodes a1 a2", and the program's own header.
class CommandLineContext {
 public:
  /// `is_program` knows the benchmark by its file's name.
  explicit CommandLineContext(bool (*is_program)(std::string_view)) : is_program_(is_program) {}

  /// Takes a line that is no part of a table.
  void take(const Words& words);

  /// Takes the program's own word on its arguments. It holds until the next.
  void take_arguments(const Words& words);

  /// Takes a fact from the header. It holds until `forget_header`.
  void set(const std::string& key, std::string_view value);
  void forget_header() { header_.clear(); }

  /// Gives the text for `Entry::options`.
  std::string options() const;

  /// Gives the hosts and folders, for `Entry::setting`. They differ from one file to the next, so a
  /// file's first go unnamed.
  std::string place_of(const std::string& table);

 private:
  struct Launch {
    std::vector<std::string> options;
    std::vector<std::string> places;

    void add(const std::string& key, const std::vector<std::string>& values);
  };

  std::optional<Launch> command_in(const Words& words) const;
  static Launch remark_in(const Words& words);

  bool (*is_program_)(std::string_view);
  Launch command_;
  Launch remark_;
  Launch arguments_;
  std::map<std::string, std::string> exported_;
  std::map<std::string, std::string> header_;
  std::map<std::string, std::string> first_places_;
};

}  // namespace lockstep::readers
