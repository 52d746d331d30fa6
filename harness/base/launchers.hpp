#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace lockstep {

/// This holds what is particular to one MPI launcher. Lockstep is never told which one a user has,
/// so every row applies to every launch.
struct Launcher {
  std::string name;
  std::string local_rank;  ///< This is the variable that tells a rank its place on its host.

  /// Variables that start so reach other hosts even where the launcher forwards no others.
  std::string forwarded_prefix{};

  /// Passes any other variable on, for an MPI whose version starts with the name.
  std::string forwarding_command{};
  std::string forwarding_flag{};

  Environment settings{};  ///< These let two sides run at once.

  /// These serve a launcher that would put a second job beside the first: its program, a line of
  /// shell that prints "place=" and where a job of it runs, and the flag that takes that.
  std::string program{};
  std::string place_query{};
  std::string place_flag{};
  /// These are the starts of the flags that leave no choice.
  std::vector<std::string> users_place_flags{};

  /// These are the starts of the variables that hold its job numbers, addresses and keys, and no
  /// user's choice.
  std::vector<std::string> bookkeeping{};
};

const std::vector<Launcher>& launchers();

/// Says whether a variable is some launcher's bookkeeping.
bool is_bookkeeping(std::string_view variable);

/// Says whether a variable differs from one job to the next on an unchanged system.
bool varies_by_job(std::string_view variable);

/// Gives the name itself, and a form of it for each launcher that forwards only some variables.
std::vector<std::string> forwarded_names(const std::string& name);

/// Gives shell for the value of the first of these variables that is set, or else `otherwise`,
/// which is such as "-0" or "?message".
std::string first_set_of(const std::vector<std::string>& names, const std::string& otherwise);

/// These are settings whose value depends on a rank's place among those of its host. In a value,
/// {local_rank} is that number, and {local_rank:a|b|c} takes the choices in turn.

bool depends_on_local_rank(const std::string& value);

/// Throws if a brace is left open.
std::string value_for_local_rank(const std::string& value, int local_rank);

/// Gives a line of shell that sets $local_rank from what the launcher says.
std::string local_rank_assignment();

/// Gives a line of shell that exports the setting. One that depends on the rank needs the line
/// above.
std::string export_line(const std::string& name, const std::string& value);

/// In a setting, this stands for a word that no other rank has, on any host.
inline constexpr std::string_view rank_id_placeholder = "{local_rank_id}";

}  // namespace lockstep
