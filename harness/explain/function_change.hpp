#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "explain/attribution.hpp"
#include "explain/code_change.hpp"
#include "side/side.hpp"

namespace lockstep::explain {

/// Looks at the sides' functions as they were built.
class CodeReader {
 public:
  CodeReader(const std::vector<Side>& pair, const Breakdown& breakdown, std::size_t slower,
             Clock::time_point deadline)
      : pair_(pair), breakdown_(breakdown), slower_(slower), deadline_(deadline) {}

  /// Says what changed in a contributor's leading function, with the code to show for it.
  std::pair<CodeChange, CodeDifference> change_in(const Contributor& contributor) const;

  /// Says where the slower side spends most in it. The result is empty without debug information.
  std::string line_of(const Part& part) const;

  /// Gives the one from which it gained most, or nothing if none is known.
  std::string caller_of(const Part& part) const;

 private:
  fs::path file_of(std::size_t side, const std::string& library) const;
  Pair<Listing> listings_of(const Part& part) const;

  /// It is for identical code whose placement could not be varied. It gives nothing unless that is
  /// all that differs.
  std::optional<CodeChange> move_of(const Part& part) const;
  std::optional<std::pair<CodeChange, CodeDifference>> change_of_call(
      const Contributor& contributor, const Listing& callee) const;

  const std::vector<Side>& pair_;
  const Breakdown& breakdown_;
  std::size_t slower_;
  Clock::time_point deadline_;
};

}  // namespace lockstep::explain
