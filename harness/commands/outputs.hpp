#pragma once

#include <map>
#include <span>
#include <string>

#include "commands/options.hpp"
#include "results/headline.hpp"

namespace lockstep::cli {

/// The files that a command is to write: its JSON, and the reports that are made from that.
class Outputs {
 public:
  /// Throws if one cannot be written, so that a mistyped path does not cost the measurement.
  explicit Outputs(const Options& options);

  bool empty() const { return paths_.empty(); }
  /// So that no earlier run's report is taken for this one's, however this one ends.
  void remove_earlier() const;

  void write(const std::string& json) const;

 private:
  std::map<std::string, std::string> paths_;  ///< By flag.
};

/// The same for a command line that could not be read. There, a flag may have taken an input for
/// its value, so they are only renamed, to FILE.old.
void set_earlier_reports_aside(std::span<char*> arguments);

/// To standard output. Throws if it cannot be written, unless its reader has merely had enough.
void print_report(const std::string& text);

/// Now, here, and the command line less its outputs and secrets.
Provenance provenance_of(std::span<char*> arguments, const Options& options);

}  // namespace lockstep::cli
