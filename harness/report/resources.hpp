#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "results/verdict.hpp"

namespace lockstep {

/// A table of kernels for each architecture.
std::string render(const Resources& resources, const Terminal& terminal);

/// The first of the kernels that changed, old beside new, and a count of the rest.
std::string render_kernel_changes(const std::vector<const CaseVerdict*>& rows,
                                  const Terminal& terminal);

/// "25% (registers)"
std::string format_occupancy(const KernelResources& kernel);

/// "128", or "-" if it is only known at run time.
std::string format_block_size(const KernelResources& kernel);

}  // namespace lockstep
