#pragma once

#include <cstddef>
#include <string>

#include "base/files.hpp"

namespace lockstep {

/// An object file for the machine that `model`, an ELF file, is for. In each section of code and
/// static data it begins a cache line and takes `bytes`, so whatever is linked after it begins
/// `bytes` into a line, if its own alignment allows. It has no symbols, and none of it ever runs.
///
/// Pads with different `fill` are never folded into one.
std::string pad_object(const fs::path& model, std::size_t bytes, std::size_t fill);

}  // namespace lockstep
