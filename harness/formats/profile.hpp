#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/run_builder.hpp"

namespace lockstep::readers {

/// This holds the times of one run's kernels, regions or timers.
class ProfileTable {
 public:
  /// Times under one name are summed. `kind` starts the name: "kernel".
  void add(std::size_t line, std::string_view kind, std::string_view name, Printed seconds);

  /// Adds one that covers the others, so that a part's going hides nothing.
  void add_total(std::size_t line, std::string_view name, Printed seconds);

  /// Their sum becomes such a total, if their shares show that none is left out.
  void add_kernel(std::size_t line, std::string_view name, Printed seconds, double percent);

  /// Hands them over, and starts afresh.
  void close(RunBuilder& builder);

 private:
  struct Part {
    std::size_t line;
    std::string name;
    Printed seconds;
  };

  void add_named(std::size_t line, std::string name, Printed seconds);

  std::vector<Part> parts_;
  std::map<std::string, std::size_t> places_;
  bool has_total_ = false;
  double percent_ = 0;  ///< This is an upper bound.
};

}  // namespace lockstep::readers
