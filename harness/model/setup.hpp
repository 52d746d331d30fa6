#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "model/fingerprint.hpp"

namespace lockstep {

/// This says how one side is built and run, in the user's words: a cell of a matrix, an environment
/// in a list, or what a command line says. What is empty is left alone.
struct Setup {
  std::string name;
  fs::path folder;  ///< This says where relative paths start.
  Properties axes;  ///< These are the labels of what tells it from the other cells.

  std::string project;  ///< Without this, a worker or a command, Lockstep's kernels are built.
  /// It lies within the project's build folder; without a project, a ready one.
  std::string worker;
  std::string command;  ///< It is run in place of the worker, which it may name as {worker}.
  std::string kokkos;
  std::string preset;
  std::string compiler;
  Properties cmake;

  std::string modules;  ///< These hold for the build too.
  std::string launch;
  std::string launcher;
  std::string container;
  std::string libraries;
  Environment env;  ///< An empty value removes the variable.

  bool is_built() const { return (worker.empty() && command.empty()) || !project.empty(); }

  /// `key` is one of setup_keys(), env.NAME or cmake.NAME.
  void set(const std::string& key, const std::string& value);

  /// Gives all that is set, by those keys.
  Properties values() const;
};

std::vector<std::string> setup_keys();

/// Says whether the key means nothing to a worker that is already built.
bool is_build_key(const std::string& key);

}  // namespace lockstep
