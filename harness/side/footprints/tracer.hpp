#pragma once

#include <set>
#include <string>
#include <vector>

#include "side/footprints/program.hpp"
#include "store/cache.hpp"

namespace lockstep::footprints {

using Functions = std::set<Program::Located>;

/// This is what one traced launch has shown.
struct Trace {
  std::vector<Status> statuses;  ///< There is one for each case.
  std::string obstacle{};        ///< This says why the launch could not be followed, if so.
  Functions entered{};
  /// This holds what each case has entered. It is empty unless every rank marked each case's end.
  std::vector<Functions> by_case{};
  std::vector<Fact> calls{};  ///< These are about files and variables, and lack their digests.
};

/// This is the harness's end of preload/function_tracer.cpp and preload/call_tracer.cpp.
class Tracer {
 public:
  Tracer(Side side, Program& program);

  /// Launches the side, and has it run these cases as it would alone. With none, it only starts.
  Trace trace(const std::vector<std::string>& names);

 private:
  void read_functions(const fs::path& log, Trace& trace) const;
  std::vector<Fact> read_calls(const FileTrace& files) const;
  bool is_worth_noting(const fs::path& path) const;

  Side side_;
  Program& program_;
  TempDir plan_{"drafts", TempDir::IfUnwritable::use_system_folder};
  std::vector<std::vector<Program::Located>> functions_;  ///< They are in the plan's order.
};

}  // namespace lockstep::footprints
