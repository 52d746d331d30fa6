#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "model/experiment.hpp"
#include "model/history.hpp"
#include "model/unit.hpp"

namespace lockstep {

/// This holds result files and folders, and what the user says of them.
struct Archive {
  std::vector<std::string> paths;
  FigureHints hints;
  Selection selection;
  std::string label;
  std::string commit{};  ///< It is that of all its runs. If empty, each file tells.
};

/// Says whether it is a single file, which is then likely tonight's.
bool is_one_file(const Archive& archive);

struct Additions {
  std::vector<fs::path> files;  ///< So many of the history's files are of runs that have figures.
  std::size_t known = 0;        ///< It had so many runs already.
  Notes notes;
};

/// A file that cannot be read costs only itself. Throws if none can be.
Additions add_archive(const fs::path& history, const Archive& archive);

/// For `check`, whose results are one run of what is checked out, even if they come from a folder
/// or a pipe.
HistoryEntry entry_for_today(const fs::path& history, const Archive& archive, const Run& today);

}  // namespace lockstep
