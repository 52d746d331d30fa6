#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace lockstep {

/// This says how a worker is spread over the machine. One that is not run has 0 nodes, and its GPU
/// architectures for a back end. So has what is no worker, and "command" or "OSU results".
struct Shape {
  std::string backend;
  int nodes = 1;
  int ranks_per_node = 1;
  int threads = 1;

  static Shape of_command() { return {"command", 0, 0, 0}; }
  static Shape of_unlinked() { return {"unlinked Google Benchmark", 0, 0, 0}; }
  static Shape of_files(const std::string& format) { return {format + " results", 0, 0, 0}; }
  static Shape of_kernels(const std::string& architectures) { return {architectures, 0, 0, 0}; }

  bool operator==(const Shape&) const = default;
};

/// This fact of the software holds what MPI reads from its files of settings.
inline constexpr const char* transport_files_fact = "mpi.files";

struct Fingerprint {
  Properties hardware;  ///< These facts are stable. With the shape, it is a baseline's key.
  Shape shape;
  Properties software;  ///< This is what is under test: recorded, compared and shown.
};

/// This is a fact that differs between two fingerprints. An absent fact is empty.
struct Difference {
  std::string name;
  std::string old_value;
  std::string new_value;

  bool operator==(const Difference&) const = default;
};

std::vector<Difference> differences(const Properties& old_facts, const Properties& new_facts);
std::vector<Difference> differences(const Fingerprint& old_print, const Fingerprint& new_print);

/// Gives a text such as "OpenMP, 1 node, 2 ranks a node, 1 thread a rank".
std::string describe(const Shape& shape);

}  // namespace lockstep
