#pragma once

#include <functional>

#include "gpu/capture/record.hpp"

namespace lockstep::capture {

/// Fills in a kernel's occupancy figures, or throws.
using Calculator = std::function<void(CompiledKernel&)>;

/// This is the main function of `lockstep-capture OBJCOPY COMPILER ARGUMENT...`, which the build
/// puts before each compile command. It runs the command, and adds a Record to the object file if
/// that holds CUDA code.
///
/// Figures that cannot be had never fail the build. Their Record says why, to whoever reads it.
int launcher_main(int argc, char** argv, const Calculator& calculator);

}  // namespace lockstep::capture
