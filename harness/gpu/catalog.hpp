#pragma once

#include <string>
#include <vector>

#include "gpu/signature.hpp"

namespace lockstep::resources {

/// This is one compiled copy of a kernel.
struct KernelCopy {
  std::string identity;  ///< It is as in its Signature.
  KernelResources kernel;
};

/// Sorted by name and architecture. Of several copies, the worst stands for all.
std::vector<KernelResources> catalog(const std::vector<KernelCopy>& copies);

/// Demangles also those of over 1,024 characters, which templates often have.
std::vector<std::string> demangle_all(std::vector<std::string> symbols);

/// Says whether a library is a GPU vendor's or an MPI's, whose kernels are not the user's to gate.
bool is_vendors(const std::string& library_name);

}  // namespace lockstep::resources
