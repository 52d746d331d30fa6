#include "report/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

/// One change in Kokkos can touch hundreds of kernels.
constexpr std::size_t most_changes_shown = 8;

std::string percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

std::string table_of(const std::vector<const KernelResources*>& kernels, const Terminal& terminal) {
  Table table("<>>>>><><", {"kernel", "registers", "spill stores/loads", "stack", "shared",
                            "bounds", "passed in", "block", "occupancy"});
  for (const KernelResources* each : kernels) {
    const KernelResources& k = *each;
    table.add({k.name, std::to_string(k.registers),
               fmt::format("{}/{}", k.spill_store_bytes, k.spill_load_bytes),
               std::to_string(k.stack_bytes), std::to_string(k.shared_bytes),
               to_string(k.launch_bounds) + (k.cap_imposed_by.empty() ? "" : "*"), k.mechanism,
               format_block_size(k), format_occupancy(k)});
  }
  return table.render(terminal);
}

std::string footnotes(const std::vector<KernelResources>& kernels) {
  std::set<std::string> lines;
  for (const KernelResources& kernel : kernels) {
    if (!kernel.cap_imposed_by.empty()) {
      lines.insert(
          fmt::format("* Capped at {} registers by {}, which the source did not ask for.\n",
                      kernel.register_cap.value_or(0), kernel.cap_imposed_by));
    }
    if (!kernel.block_size) {
      lines.insert("- The block size is set at run time; the occupancy is that of the best one.\n");
    }
  }
  return lines.empty() ? "" : "\n" + join({lines.begin(), lines.end()}, "");
}

/// "106 -> 64", or just "64" if it has not changed.
template <class Show>
std::string change_in(const CaseVerdict& row, const Show& show) {
  const std::string before = show(row.old_kernel ? *row.old_kernel : row.new_kernel.value());
  const std::string after = row.new_kernel ? show(*row.new_kernel) : before;
  return before == after ? after : before + " -> " + after;
}

/// What the table has no column for.
std::string other_changes(const CaseVerdict& row) {
  const auto bytes = [](int KernelResources::*field) {
    return [field](const KernelResources& k) { return std::to_string(k.*field) + " B"; };
  };
  const std::map<std::string, std::string> all = {
      {"passed in", change_in(row, [](const KernelResources& k) { return k.mechanism; })},
      {"shared", change_in(row, bytes(&KernelResources::shared_bytes))},
      {"spill loads", change_in(row, bytes(&KernelResources::spill_load_bytes))},
      {"stack", change_in(row, bytes(&KernelResources::stack_bytes))}};
  std::vector<std::string> changed;
  for (const auto& [what, change] : all) {
    if (change.find("->") != std::string::npos)
      changed.push_back(fmt::format("{} {}", what, change));
  }
  return join(changed, ", ");
}

void add_change(Table& table, const CaseVerdict& row) {
  using Kernel = const KernelResources&;
  table.add({row.name, change_in(row, [](Kernel k) { return k.arch; }),
             change_in(row, [](Kernel k) { return std::to_string(k.registers); }),
             change_in(row, [](Kernel k) { return std::to_string(k.spill_store_bytes); }),
             change_in(row, [](Kernel k) { return to_string(k.launch_bounds); }),
             change_in(row, format_block_size),
             change_in(row, [](Kernel k) { return percent(k.occupancy); }),
             std::string(to_string(row.verdict))},
            row.gates ? style_of(row.verdict) : Style::plain);
  table.add_remark(row.reason.empty() ? other_changes(row) : row.reason);
}

std::string count_verdicts(const std::vector<const CaseVerdict*>& rows) {
  std::map<Verdict, int> counts;
  for (const CaseVerdict* row : rows) ++counts[row->verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, to_string(verdict)));
  }
  return join(parts, ", ");
}

}  // namespace

std::string render(const Resources& resources, const Terminal& terminal) {
  std::map<std::string, std::vector<const KernelResources*>> by_arch;
  for (const KernelResources& kernel : resources.kernels) by_arch[kernel.arch].push_back(&kernel);
  std::string text;
  for (const auto& [name, value] : resources.toolchain)
    text += fmt::format("{}: {}\n", name, value);
  for (const auto& [arch, kernels] : by_arch) {
    text += fmt::format("\n{}, {}; memory in bytes:\n{}", terminal.paint(arch, Style::bold),
                        counted(kernels.size(), "kernel"), table_of(kernels, terminal));
  }
  text += footnotes(resources.kernels);
  text += note_lines(resources.notes);
  return text;
}

std::string render_kernel_changes(const std::vector<const CaseVerdict*>& rows,
                                  const Terminal& terminal) {
  Table table("<<>>>>><", {"kernel", "for", "registers", "spill stores (B)", "bounds", "block",
                           "occupancy", "verdict"});
  std::size_t changed = 0;
  std::vector<const CaseVerdict*> left_out;
  for (const CaseVerdict* row : rows) {
    if (row->old_kernel == row->new_kernel) continue;
    if (++changed <= most_changes_shown) {
      add_change(table, *row);
    } else {
      left_out.push_back(row);
    }
  }
  std::string text = changed == 0 ? "" : table.render(terminal);
  if (!left_out.empty()) {
    text += fmt::format("  {} more changed ({}); --json lists them.\n", left_out.size(),
                        count_verdicts(left_out));
  }
  if (changed < rows.size()) {
    text += "  " + counted(rows.size() - changed, "kernel") + " did not change.\n";
  }
  return text;
}

std::string format_occupancy(const KernelResources& kernel) {
  return percent(kernel.occupancy) + " (" + kernel.limited_by + ")";
}

std::string format_block_size(const KernelResources& kernel) {
  return kernel.block_size ? std::to_string(*kernel.block_size) : "-";
}

}  // namespace lockstep
