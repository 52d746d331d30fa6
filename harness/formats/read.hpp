#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "formats/run_builder.hpp"
#include "model/run.hpp"
#include "model/unit.hpp"

/// Results in any known format, recognised by content.
namespace lockstep::readers {

inline constexpr std::size_t max_mebibytes = 1024;

/// A file, a pipe, or a folder of repeated runs. Throws, with the file, line and cause, for what is
/// unknown, ambiguous or cut off.
Run read_results(const fs::path& path, const FigureHints& hints);

/// Does the same for bytes that came from `source`.
Run read_results(std::string bytes, const std::string& source, const FigureHints& hints);

/// Gives one file's runs, each with what the file says of when and where it was made.
std::vector<DatedRun> read_dated_runs(const fs::path& file, const FigureHints& hints);

/// Gives what `date`, a CI or the program printed near the top, or nothing if there is none.
std::string printed_time(std::string_view text);

/// This is thrown for a file that is not empty, and yet shows no sign of holding results.
class NoResultFile : public Error {
 public:
  explicit NoResultFile(const Error& cause) : Error(cause) {}
};

/// It gives nothing unless they are in a format that names itself.
std::optional<Run> read_if_known(std::string bytes, const std::string& source);

/// Throws if the hints make no sense, before anything is run.
void check_hints(const FigureHints& hints);

/// Says whether a path that a command was given means results, and not a worker.
bool holds_results(const fs::path& path);

}  // namespace lockstep::readers
