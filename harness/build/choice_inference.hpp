#pragma once

#include <string>

#include "build/choices.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// Gives the choices that today's build was configured with. It starts from the commands that are
/// known, and configures a copy of today's sources. It adds what it must to get today's cache, and
/// throws unless that also gives today's compile flags.
///
/// The choices are for `commit`, so it looks closer at the files in which that differs from
/// today's.
Choices infer_choices(const ProjectTree& project, const std::string& commit,
                      const BuildPolicy& policy);

}  // namespace lockstep
