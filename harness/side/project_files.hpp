#pragma once

#include <map>

#include "build/file_trace.hpp"
#include "build/recipe.hpp"

namespace lockstep {

/// Gives those of the files that a side read which belong to the user's project: all in its tree
/// and its build folder, and the plug-ins and programs that are installed elsewhere. They go by
/// names that hold on any machine.
std::map<std::string, fs::path> project_files(const UsedFiles& used, const ProjectTree& project);

/// The programs and libraries in a folder, by their file names.
std::multimap<fs::path, fs::path> binaries_in(const fs::path& folder);

/// Says whether it is a program or a library that neither the system nor Lockstep has put there.
bool is_users_binary(const fs::path& file);

/// Gives digests of the project's files that a side has written and left, by their names as above.
Properties project_outputs(const UsedFiles& used, const ProjectTree& project);

/// Gives the file that has such a name.
fs::path project_file(const std::string& name, const ProjectTree& project);

}  // namespace lockstep
