#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "side/footprints/program.hpp"
#include "side/footprints/tracer.hpp"

namespace lockstep::footprints {

/// Says why no footprint of this side can be taken or checked. It is empty if they can.
std::string obstacle_of(const Side& side);

/// These are the footprints that are true of one side. They come from the cache, whichever build
/// they were taken of, or else from a traced launch of the side.
class SideFootprints {
 public:
  /// The side must have no obstacle.
  explicit SideFootprints(const Side& side);

  Program& program() { return program_; }
  const Fact& fact(std::uint32_t id) const { return set_.facts[id]; }

  /// Says why a launch could not be traced, if one could not. No more are tried then.
  const std::string& obstacle() const { return obstacle_; }

  /// It is empty if there is an obstacle.
  const FactIds& start_up();

  /// Takes the footprints that these cases lack. A case that fails or skips gets none.
  void take(const std::vector<std::string>& names);

  /// The result is null if the case has none yet.
  const Footprint* find(const std::string& name);

  /// Gives those of the earlier `names` whose work this case may depend on.
  const std::vector<std::string>& cases_before(const std::string& name) { return before_[name]; }

  /// Gives the functions among some facts, as far as a program has them.
  std::vector<Program::Located> functions_in(const FactIds& ids, Program& program) const;

  /// Adds the files of start-up and of these footprints, as a trace of those files would give them.
  void add_files(const std::vector<const Footprint*>& cases, UsedFiles& used);

 private:
  std::optional<Trace> trace(const std::vector<std::string>& names);
  FactIds facts_of(const Functions& entered, const std::vector<Fact>& calls, bool is_start_up);
  const Footprint& known_part_of(const std::string& name);
  void keep(Footprint footprint, bool has_run);
  void take_one(const std::string& name, const std::vector<std::string>& after);
  bool take_together(const std::vector<std::string>& dependants);
  void take_after_earlier(const std::vector<std::string>& dependants);
  void save_now_and_then();
  std::uint32_t id_of(Fact fact);
  bool are_true(const FactIds& ids);

  Side side_;
  Program program_;
  std::string key_;
  FootprintSet set_;
  std::map<Fact, std::uint32_t> ids_;
  std::vector<std::optional<bool>> truths_;            ///< They go by the facts' ids.
  std::multimap<std::string, std::size_t> by_name_;    ///< These are places in the set's cases.
  std::map<std::string, Footprint> of_cases_not_run_;  ///< These end where the case gave up.
  std::map<std::string, std::vector<std::string>> before_;
  Functions started_;  ///< Start-up has entered these.
  std::map<Fact, std::uint32_t> ids_of_calls_;
  std::optional<Tracer> tracer_;
  std::string obstacle_;
  Clock::time_point last_save_ = Clock::now();
};

/// A side makes them on first use, and keeps them. The result is null if it has an obstacle, or if
/// all its cases are to be timed.
SideFootprints* footprints_of(const Side& side);

}  // namespace lockstep::footprints
