#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

/// Gives all the shared libraries that a file is linked to, as paths by the names it asks for.
Properties linked_libraries(const fs::path& file, const Environment& environment);

/// Gives the shared libraries that belong to a program's build, as paths by the names it asks for.
///
/// The rest belong to the system, and both sides share them: whatever is in the system's folders
/// (Kokkos apart), and the compiler's runtime, MPI and the GPU driver with all that they load,
/// wherever they are.
Properties own_libraries(const fs::path& program, const Environment& environment);

Properties own_libraries_among(const Properties& linked, const Environment& environment);

bool is_mpi_or_driver(const std::string& library_name);

bool is_compilers_runtime(const std::string& library_name);

/// Says whether the system's packages own it. The compiler's runtime counts as theirs wherever it
/// is: that of a GCC from a module is 24 MB, which would be copied, hashed and traced for nothing.
bool belongs_to_system(const fs::path& path);

/// Gives one of the libraries that Lockstep has other programs load.
fs::path helper_library(const std::string& name);

/// Does the same, for LD_PRELOAD. That has no way to quote a blank, so such a path is given as a
/// file that is open here.
std::string library_to_preload(const std::string& name);

/// Gives the settings that preload these, from library_to_preload and parted by colons, after what
/// a program with this environment would preload anyway.
Environment preload_settings(const std::string& libraries, const Environment& environment);

/// Turns an ELF file's RPATH into a RUNPATH. Unlike the former, that yields to LD_LIBRARY_PATH,
/// which is how a kept worker finds its kept libraries.
void let_library_path_win(const fs::path& file);

}  // namespace lockstep
