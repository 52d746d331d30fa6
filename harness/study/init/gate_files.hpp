#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "study/init/gate_plan.hpp"

namespace lockstep::init {

struct GatedProgram {
  std::string file_name;
  std::vector<std::string> cases;  ///< These are all that it has, selected or not.
  std::string directory;  ///< It runs there, from the project's top; or in the build folder, if
                          ///< this is empty.
};

struct Gates {
  std::vector<CaseCost> cases;
  double seconds = 0;   ///< All of them together may measure this long.
  std::string against;  ///< It is a branch.
  std::string filter;
  std::vector<std::string> flags;  ///< Each check gets these too.
  Properties cmake_options;
  /// It is that of Lockstep's repository, or nothing if CI has it in a variable.
  std::string address;
  std::string source_dir;  ///< This is the folder of the project, in its repository.
  std::map<std::string, GatedProgram> programs{};  ///< The key is the target.
};

/// Gives lockstep.toml.
std::string rules_text(const Gates& gates);

/// Gives lockstep.cmake.
std::string cmake_text(const Gates& gates);

std::string github_workflow(const Gates& gates);
std::string gitlab_job(const Gates& gates);

}  // namespace lockstep::init
