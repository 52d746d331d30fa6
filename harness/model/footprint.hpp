#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// This is one thing that a launch has used, and what that was like.
struct Fact {
  enum class Kind {
    function,
    data,
    /// No code is known to use it, though an offset could reach it. It may also be gone.
    reachable_data,
    spacing,    ///< The digest says which of these variables can share a cache line.
    leftover,   ///< These are bytes of data that nothing accounts for.
    header,     ///< This is what the loader reads of an image.
    symbol,     ///< The digest says which image a name is bound to.
    libraries,  ///< These are all the libraries that the program is linked to.
    variable,
    input,   ///< It has read this file.
    loaded,  ///< It has run this program, or loaded this plug-in.
    sought,  ///< It has looked for this path, and has not read it.
    listed,  ///< It has read the names in this folder, or those that match this pattern.
    output
  };

  Kind kind = Kind::function;
  std::string image;  ///< This is a library's name, and is empty for the program.
  std::string name;
  std::string digest;

  auto operator<=>(const Fact&) const = default;
};

std::string_view to_string(Fact::Kind kind);

using FactIds = std::vector<std::uint32_t>;  ///< They are sorted places in a list of facts.

/// This holds all that a case uses beyond start-up. In any program of which these facts and those
/// of start-up are true, the case does the same work.
struct Footprint {
  std::string name;
  FactIds facts;
  std::vector<std::string> after{};  ///< It also covers a run after these cases, and theirs.
};

/// This holds the footprints that were taken of programs with one start-up.
struct FootprintSet {
  std::vector<Fact> facts;
  FactIds start_up;
  std::vector<Footprint> cases;  ///< A case may have several, of which the newest comes last.
};

/// This says what differs between two sides, as far as their cases run it.
struct Changes {
  std::vector<std::string> functions;  ///< Those that most cases run come first.
  std::vector<std::string> others;     ///< These are data, files and libraries.
  bool is_in_start_up = false;         ///< Then every case is in doubt.
  std::vector<std::string> doubts;     ///< Each says why some cases were timed all the same.
  std::vector<std::string> stamps;     ///< These differ only as versions do, and were ignored.
};

}  // namespace lockstep
