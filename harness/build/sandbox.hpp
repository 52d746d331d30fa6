#pragma once

#include <string>
#include <vector>

#include "base/process/environment.hpp"
#include "build/cmake_files.hpp"
#include "build/file_trace.hpp"

namespace lockstep {

/// This is thrown when a step of a build fails, which is the fault of what is being built.
struct BuildFailed {
  std::string what;
};

/// In a sandbox, a link of this name leads to the checkout.
inline constexpr const char* checkout_name = "source";

/// This is where one build happens: a private folder, an environment and a log.
class BuildSandbox {
 public:
  BuildSandbox(const std::string& area, EnvironmentChange environment);

  const fs::path& folder() const { return draft_.path(); }
  const std::string& log() const { return log_; }
  void keep() { draft_.keep(); }

  /// Says whether a file has been written since the build began.
  bool has_changed_meanwhile(const fs::path& file) const;

  FileTrace& trace() { return trace_; }

  /// Gives what the build has read and written that is neither its own nor the cache's.
  UsedFiles outside_files() const;

  /// Throws BuildFailed if it fails. It runs in `directory`, or else in the site's folder.
  void run(const std::vector<std::string>& arguments, const fs::path& directory = {});

  bool try_run(const std::vector<std::string>& arguments, const fs::path& directory = {});

  /// With ccache, where it is there and can be used.
  void configure_with_cmake(const fs::path& source, const fs::path& build,
                            std::vector<std::string> options);

  /// Builds the worker's own target if it has the worker's name, and everything otherwise.
  void build_with_cmake(const fs::path& build, const fs::path& worker);

  /// Builds the program's target, in its configuration.
  void build_with_cmake(const fs::path& build, const CMakeProgram& program, bool everything);

  /// Later commands get this variable.
  void set_variable(const std::string& name, const std::string& value) {
    environment_.set[name] = value;
  }

 private:
  /// Unless the user has set it.
  void set_default(const std::string& name, const std::string& value);

  TempDir draft_;
  FileTrace trace_;
  std::set<fs::path> listed_inputs_;
  EnvironmentChange environment_;
  std::string log_;
};

/// A login node may have many more CPUs than this process may use.
int usable_cpus();

/// Gives the lines of a log that tell why it failed, indented to sit under a message.
std::string quote_failure(const std::string& log);

}  // namespace lockstep
