#pragma once

#include <string>

#include "model/history.hpp"

namespace lockstep {

inline constexpr int history_entry_format_version = 1;

/// One line for each case.
std::string history_entry_to_json(const HistoryEntry& entry);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
HistoryEntry history_entry_from_json(const std::string& text, const std::string& file_name);

}  // namespace lockstep
