#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/answer.hpp"

namespace lockstep::commands {

/// This holds the files that a command may be asked for.
struct OutputFlags {
  std::map<std::string, std::string> paths;  ///< They go by the names of the output formats.
  bool markdown_by_default = false;          ///< Print that if nothing is asked for.

  void add_json_to(CLI::App& app);

  /// Adds that, and all the others.
  void add_reports_to(CLI::App& app);
};

/// This holds the files that a command is to write.
class Outputs {
 public:
  /// Throws if one cannot be written, so that a mistyped path does not cost the measurement.
  Outputs(const OutputFlags& flags, const std::vector<std::string>& inputs);

  bool empty() const { return paths_.empty(); }
  bool were_asked_for() const { return were_asked_for_; }

  /// Removes them, so that no earlier run's report is taken for this one's, however this one ends.
  void remove_earlier() const;

  void write(const Answer& answer) const;

 private:
  std::map<std::string, std::string> paths_;
  bool were_asked_for_;
};

/// Does the same for a command line that could not be read. There, a flag may have taken an input
/// for its value, so they are only renamed, to FILE.old.
void set_earlier_reports_aside(std::span<char*> arguments);

/// Prints to standard output. Throws if it cannot be written, unless its reader has merely had
/// enough.
void print_report(const std::string& text);

/// Gives the time, the host, and the command line less its outputs and secrets.
Provenance provenance_of(std::span<char*> arguments);

}  // namespace lockstep::commands
