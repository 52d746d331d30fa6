#include "model/matrix.hpp"

#include <algorithm>
#include <array>

#include "base/launchers.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {

std::optional<Verdict> overall_verdict(const Matrix& matrix) {
  std::optional<Verdict> worst;
  for (const Cell& cell : matrix.cells) {
    if (cell.status == Cell::Status::failed) return Verdict::failed;
    if (cell.status < Cell::Status::measured) continue;
    worst = std::min(worst.value_or(Verdict::skipped),
                     cell.comparison ? overall_verdict(*cell.comparison) : Verdict::skipped);
  }
  return worst;
}

double largest_peak(const Matrix& matrix, std::size_t cell) {
  const std::optional<Comparison>& comparison = matrix.cells.at(cell).comparison;
  const std::vector<std::int64_t>& peaks =
      comparison ? comparison->memory.new_bytes : matrix.reference_run.peak_bytes;
  return peaks.empty() ? 0 : static_cast<double>(std::ranges::max(peaks));
}

std::vector<std::string> export_lines(const Cell& cell) {
  std::vector<std::string> lines;
  for (const auto& [axis, label] : cell.setup.axes) {
    if (!axis.starts_with("env.")) lines.push_back("# With " + (axis + " = ") + (label + "."));
  }
  std::vector<std::string> for_each_rank;
  std::vector<std::string> for_all_ranks;
  for (const auto& [name, value] : cell.setup.env) {
    const std::string line =
        value.empty() ? "unset " + shell_quote(name) : export_line(name, hide_secrets(name, value));
    (depends_on_local_rank(value) ? for_each_rank : lines).push_back(line);
    if (!value.empty() && !depends_on_local_rank(value)) for_all_ranks.push_back(name);
  }
  const auto mpi = cell.fingerprint.software.find("mpi");
  for (const Launcher& launcher : launchers()) {
    if (launcher.forwarding_flag.empty() || mpi == cell.fingerprint.software.end() ||
        !mpi->second.starts_with(launcher.name)) {
      continue;
    }
    std::string flags;
    for (const std::string& name : for_all_ranks) {
      if (!name.starts_with(launcher.forwarded_prefix))
        flags += " " + (launcher.forwarding_flag + " ") + name;
    }
    if (!flags.empty())
      lines.push_back("# To reach other hosts: " + launcher.forwarding_command + flags);
  }
  if (!for_each_rank.empty()) {
    lines.insert(lines.end(), {"# In a script that starts each rank:", local_rank_assignment()});
    lines.append_range(for_each_rank);
  }
  return lines;
}

std::string_view to_string(Cell::Status status) {
  constexpr std::array names = {"planned", "built", "measured", "skipped", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

bool has_row(const Matrix& matrix, RowTest test) {
  return std::ranges::any_of(matrix.cells, [&](const Cell& cell) {
    return cell.comparison && has_row(*cell.comparison, test);
  });
}

}  // namespace lockstep
