#include "side/same_place.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// The number of words up to the end of "srun" or "flux run"; 0 if the launcher is another.
std::size_t end_of_program(const Launcher& kind, const std::vector<std::string>& words) {
  const std::vector<std::string> program = split(kind.program, ' ');
  const auto found = std::ranges::search(
      words, program, {}, [](const fs::path& word) { return word.filename().string(); });
  const bool is_placed = std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::any_of(kind.users_place_flags,
                               [&](const std::string& flag) { return word.starts_with(flag); });
  });
  return found.empty() || is_placed ? 0 : static_cast<std::size_t>(found.end() - words.begin());
}

/// Empty if the launcher sends its output elsewhere.
std::string place_of(const Launcher& kind, const std::vector<std::string>& words, Seconds timeout) {
  Command command{words, kind.settings};
  command.arguments.insert(command.arguments.end(), {"sh", "-c", kind.place_query});
  Process job(command);
  job.wait(from_now(timeout));
  const std::string output = job.output();
  constexpr std::string_view mark = "place=";
  const std::size_t at = output.rfind(mark);
  const std::string rest = at == std::string::npos ? "" : output.substr(at + mark.size());
  const std::string place = trim(rest.substr(0, rest.find('\n')));
  if (job.succeeded()) return place;
  throw Error(
      ExitCode::failed,
      fmt::format("{} could not run an empty job{}", kind.program, quote_last_lines(output, 5)),
      "Run Lockstep inside an allocation of your own, and check the launcher's flags.");
}

}  // namespace

std::vector<std::string> in_same_place(const std::vector<std::string>& launcher, Seconds timeout) {
  static std::map<std::vector<std::string>, std::vector<std::string>> known;
  if (known.contains(launcher)) return known.at(launcher);
  std::vector<std::string> words = launcher;
  for (const Launcher& kind : launchers()) {
    const std::size_t end = end_of_program(kind, launcher);
    if (end == 0) continue;
    const std::string place = place_of(kind, launcher, timeout);
    if (!place.empty())
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(end), kind.place_flag + place);
    break;
  }
  return known[launcher] = words;
}

}  // namespace lockstep
