#pragma once

#include <string>
#include <vector>

#include "gpu/capture/ptx.hpp"
#include "gpu/capture/record.hpp"

namespace lockstep::capture {

/// Gives the kernels in the report of `ptxas -v`, with their bounds from `sources`. Throws unless
/// every kernel of the sources has all its figures.
///
/// A kernel's spills include those of the functions that it calls, except in `relocatable` code,
/// where the report does not tell whose they are.
std::vector<CompiledKernel> parse_ptxas_report(const std::string& report,
                                               const std::vector<Ptx>& sources, bool relocatable);

/// Gives the compiler's messages, less that report.
std::string without_ptxas_report(const std::string& messages);

}  // namespace lockstep::capture
