#pragma once

#include <string>
#include <vector>

#include "model/bisection.hpp"
#include "model/experiment.hpp"
#include "model/setup.hpp"
#include "side/launch_spec.hpp"
#include "side/resolve.hpp"

namespace lockstep {

struct BisectRequest {
  std::string kokkos;  ///< One of these three says what is searched.
  std::string repository;
  std::string environments;

  std::string good;
  std::string bad;
  std::string develop;
  std::string build;
  Setup setup;
  std::vector<std::string> skipped;
  bool faster = false;
  SideUse use;
  std::string identity;  ///< It changes with every flag that would make earlier results void.
  LaunchOptions launch;
  Experiment experiment;

  std::string state_file;
  bool restart = false;
  std::size_t max_builds = 0;  ///< This limits build_for_bisect, unless it is 0.

  bool stepping = false;
  std::string installed;
  double drift = 0;
};

/// Goes on from the state on disk, if there is an unfinished one.
Bisection bisect(const BisectRequest& request);

struct Prebuilt {
  int built = 0;
  int broken = 0;
  std::size_t left = 0;
};

/// Builds what the last run under --no-build lacked or, before any, all that a search could ask
/// for. The most useful come first, so it is of use however soon it is stopped.
Prebuilt build_for_bisect(const BisectRequest& request);

}  // namespace lockstep
