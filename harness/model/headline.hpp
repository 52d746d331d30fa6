#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// An answer in a few sentences, for someone who was not there.
struct Headline {
  std::string what;
  std::vector<std::string> details{};
  std::vector<std::string> causes{};  ///< The likeliest first.
};

/// Where an answer comes from.
struct Provenance {
  std::string version;  ///< Lockstep's.
  std::string time;
  std::string commit;  ///< That was checked out; empty outside git.
  std::string command;
  std::optional<std::uint32_t> seed{};  ///< Of its random choices.
};

/// Now, in UTC, as Lockstep's files write it.
std::string time_stamp();

}  // namespace lockstep
