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
  double seconds = 0;   ///< For all of them to measure in.
  std::string against;  ///< A branch.
  std::string filter;
  std::vector<std::string> flags;  ///< More for each check.
  Properties cmake_options;
  std::string address;     ///< Of Lockstep's repository; empty if CI has it in a variable.
  std::string source_dir;  ///< Of the project, in its repository.
  std::map<std::string, GatedProgram> programs{};  ///< The key is the target.
};

/// lockstep.toml
std::string rules_text(const Gates& gates);

/// lockstep.cmake
std::string cmake_text(const Gates& gates);

std::string github_workflow(const Gates& gates);
std::string gitlab_job(const Gates& gates);

}  // namespace lockstep::init
