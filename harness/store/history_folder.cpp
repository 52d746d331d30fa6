#include "store/history_folder.hpp"

#include <unistd.h>

#include <random>

#include "base/error.hpp"
#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "store/history_entry_json.hpp"

namespace lockstep {

void prepare_history(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK) == 0) return;
  throw Error(ExitCode::usage, "cannot write to the history " + folder.string(),
              "Name a folder that you can write to.");
}

fs::path add_to_history(const fs::path& folder, const HistoryEntry& run) {
  prepare_history(folder);
  const std::string json = history_entry_to_json(run);
  // Jobs on several hosts may end in the same second, with the same process number.
  const std::string name = replace_all(run.time, ":", "") + "-" +
                           digest(json + std::to_string(std::random_device()())) +
                           (run.file ? "+" + run.file->id : "");
  fs::path file = folder / (name + ".json");
  write_file_atomically(file, json);
  return file;
}

std::set<std::string> imported_ids(const fs::path& folder) {
  std::set<std::string> ids;
  for (const fs::path& file : folder_entries(folder)) {
    const std::string name = file.stem();
    if (const std::size_t plus = name.find('+'); plus < name.size() && file.extension() == ".json")
      ids.insert(name.substr(plus + 1));
  }
  return ids;
}

Notes read_history(const fs::path& folder, const std::function<void(HistoryEntry)>& take) {
  constexpr std::size_t largest_run_mebibytes = 64;
  constexpr std::size_t max_named = 5;
  Notes notes;
  std::size_t left_out = 0;
  for (const fs::path& file : folder_entries(folder)) {
    if (file.extension() != ".json" || file.filename().string().starts_with('.')) continue;
    try {
      take(history_entry_from_json(read_plain_text(file, largest_run_mebibytes), file));
    } catch (const Error& error) {
      if (++left_out <= max_named)
        notes.push_back(warning(error.what() + std::string(". It was left out.")));
    }
  }
  if (left_out > max_named)
    notes.push_back(warning("so were " + counted(left_out - max_named, "more file") + "."));
  return notes;
}

}  // namespace lockstep
