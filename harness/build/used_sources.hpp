#pragma once

#include "build/file_trace.hpp"
#include "build/git.hpp"
#include "store/build_record.hpp"

namespace lockstep {

/// Adds the part of a trace that lies in a checkout.
void add_sources(UsedSources& sources, const UsedFiles& used, const fs::path& checkout);

/// This is a commit's checkout, with what its build or its program has used there.
struct UsedCheckout {
  std::string commit;
  fs::path folder;
  UsedSources sources;
};

/// Says whether another commit differs in anything that was used, or might have been.
bool differs_in_use(const Repository& repository, const UsedCheckout& checkout,
                    const std::string& other);

}  // namespace lockstep
