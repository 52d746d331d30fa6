#pragma once

#include <string>
#include <string_view>

/// Settings whose value depends on a rank's place among those of its host. In a value,
/// {local_rank} is that number, and {local_rank:a|b|c} takes the choices in turn.
namespace lockstep {

bool depends_on_local_rank(const std::string& value);

/// Throws if a brace is left open.
std::string value_for_local_rank(const std::string& value, int local_rank);

/// A line of shell that sets $local_rank from what the launcher says.
std::string local_rank_assignment();

/// A line of shell that exports the setting. One that depends on the rank needs the line above.
std::string export_line(const std::string& name, const std::string& value);

/// In a setting, this stands for a word that no other rank has, on any host.
inline constexpr std::string_view rank_id_placeholder = "{local_rank_id}";

}  // namespace lockstep
