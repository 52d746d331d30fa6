#pragma once

#include <map>

#include "build/file_trace.hpp"
#include "build/recipe.hpp"

namespace lockstep {

/// Those of the files that a side read which belong to the user's project: all in its tree and its
/// build folder, and the plug-ins and programs that are installed elsewhere. By names that hold on
/// any machine.
std::map<std::string, fs::path> project_files(const UsedFiles& used, const ProjectTree& project);

/// The programs and libraries in a folder, by their file names.
std::multimap<fs::path, fs::path> binaries_in(const fs::path& folder);

/// Whether it is a program or a library that neither the system nor Lockstep has put there.
bool is_users_binary(const fs::path& file);

/// Digests of the project's files that a side has written and left, by their names as above.
Properties project_outputs(const UsedFiles& used, const ProjectTree& project);

/// The file that has such a name.
fs::path project_file(const std::string& name, const ProjectTree& project);

}  // namespace lockstep
