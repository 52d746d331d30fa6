#pragma once

#include <deque>
#include <string>

#include "build/used_sources.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// A commit needs no build if it differs from a built one only in files that neither that build nor
/// its program uses. This finds those commits.
class SharedBuilds {
 public:
  SharedBuilds(std::string good, std::string bad, Selection selection)
      : good_(std::move(good)), bad_(std::move(bad)), selection_(std::move(selection)) {}

  /// It passes over a side that is of no traced build.
  void add(const Side& side);

  /// Gives a side that serves for the commit, or null.
  const Side* side_for(const std::string& commit);

 private:
  struct Built {
    Side side;
    UsedCheckout checkout;
    bool has_been_run = false;
  };

  std::string good_;
  std::string bad_;
  Selection selection_;
  std::deque<Built> built_;
};

}  // namespace lockstep
