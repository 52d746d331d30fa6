#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "model/history.hpp"

namespace lockstep {

inline constexpr int history_entry_format_version = 1;

/// Gives one line for each case.
std::string history_entry_to_json(const HistoryEntry& entry);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
HistoryEntry history_entry_from_json(const std::string& text, const std::string& file_name);

/// This is a folder with one file for each run. No file is ever changed, and each has a name of its
/// own, so jobs need no lock, and two copies of the folder merge without a conflict.

/// Makes the folder. Throws if runs cannot be added to it.
void prepare_history(const fs::path& folder);

fs::path add_to_history(const fs::path& folder, const HistoryEntry& run);

/// Gives those of the runs that came from result files. The names have them, so that no file need
/// be read.
std::set<std::string> imported_ids(const fs::path& folder);

/// Reads them in no order, and one by one, as all their cases together may be a million. A damaged
/// file is left out with a note, so that it does not cost the others.
Notes read_history(const fs::path& folder, const std::function<void(HistoryEntry)>& take);

}  // namespace lockstep
