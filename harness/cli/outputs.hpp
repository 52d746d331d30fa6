#pragma once

#include <map>
#include <span>
#include <string>

#include "cli/options.hpp"
#include "model/headline.hpp"

namespace lockstep::cli {

/// The files that a command is to write: its JSON, and the reports that are made from that.
class Outputs {
 public:
  /// Throws if one cannot be written, so that a mistyped path does not cost the measurement.
  explicit Outputs(const Options& options);

  bool empty() const { return paths_.empty(); }
  void write(const std::string& json) const;

 private:
  std::map<std::string, std::string> paths_;  ///< By flag.
};

/// Now, here, and the command line less its outputs and secrets.
Provenance provenance_of(std::span<char*> arguments, const Options& options);

}  // namespace lockstep::cli
