#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "side/footprints/program.hpp"

namespace lockstep::footprints {

/// Follows the references of what was entered, to all the data that it may have read.
class Closure {
 public:
  explicit Closure(Program& program) : program_(program) {}

  void add(Program::Located located, bool is_certain = true) {
    open_.emplace_back(located, is_certain);
  }

  void add_data(const std::vector<Program::Located>& parts);

  /// Adds what no function's entry shows.
  void add_loading();

  /// They lack their digests.
  std::vector<Fact> facts(bool with_spacing) &&;

 private:
  using Kind = Fact::Kind;

  void follow(const std::string& image, const binary::Contents& contents, bool is_needed);

  Program& program_;
  std::vector<std::pair<Program::Located, bool>> open_;
  std::set<std::pair<Program::Located, bool>> seen_;
  std::set<std::string> symbols_;
  std::vector<Fact> facts_;
};

}  // namespace lockstep::footprints
