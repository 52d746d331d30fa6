
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

/// One change in Kokkos can touch hundreds of kernels.
constexpr std::size_t max_changes_shown = 8;

std::string percent(double share) {
  return std::format("{:.0f}%", 100 * share);
}

constexpr double max_registers = 255;

void add_footnotes(Section& section, const std::vector<KernelResources>& kernels) {
  std::set<std::string> lines;
  for (const KernelResources& kernel : kernels) {
    if (!kernel.cap_imposed_by.empty()) {
      lines.insert(std::format("* Capped at {} registers by {}, which the source did not ask for.",
                               kernel.register_cap.value_or(0), kernel.cap_imposed_by));
    }
    if (!kernel.block_size)
      lines.insert("- The block size is set at run time; the occupancy is that of the best one.");
  }
  if (!lines.empty())
    section.add(Paragraph{join({lines.begin(), lines.end()}, "\n"), Paragraph::Kind::note});
}

/// Gives "106 -> 64", or just "64" if it has not changed.
template <class Show>
std::string change_in(const Finding& row, const Show& show) {
  const std::string before = show(row.old_kernel ? *row.old_kernel : row.new_kernel.value());
  const std::string after = row.new_kernel ? show(*row.new_kernel) : before;
  return before == after ? after : before + " -> " + after;
}

/// Says what the table has no column for.
std::string other_changes(const Finding& row) {
  const auto bytes = [](int KernelResources::*field) {
    return [field](const KernelResources& k) { return std::to_string(k.*field) + " B"; };
  };
  const auto amd = [](int AmdRegisters::*field) {
    return [field](const KernelResources& k) {
      return std::to_string(k.amd.value_or(AmdRegisters()).*field);
    };
  };
  const std::map<std::string, std::string> all = {
      {"accumulator registers", change_in(row, amd(&AmdRegisters::accumulator))},
      {"scalar registers", change_in(row, amd(&AmdRegisters::scalar))},
      {"scalar spills", change_in(row, amd(&AmdRegisters::scalar_spills))},
      {"passed in", change_in(row, [](const KernelResources& k) { return k.mechanism; })},
      {"shared", change_in(row, bytes(&KernelResources::shared_bytes))},
      {"spill loads", change_in(row, bytes(&KernelResources::spill_load_bytes))},
      {"stack", change_in(row, bytes(&KernelResources::stack_bytes))}};
  std::vector<std::string> changed;
  for (const auto& [what, change] : all) {
    if (change.contains("->")) changed.push_back(std::format("{} {}", what, change));
  }
  return join(changed, ", ");
}

void add_change(Table& table, const Finding& row, Detail detail) {
  using Kernel = const KernelResources&;
  TableCell registers = change_in(row, [](Kernel k) { return std::to_string(k.registers); });
  TableCell occupancy = change_in(row, [](Kernel k) { return percent(k.occupancy); });
  const auto add_bars = [&](const std::optional<KernelResources>& kernel, const char* style) {
    if (!kernel) return;
    registers = registers.with_bar(kernel->registers / max_registers, style);
    occupancy = occupancy.with_bar(kernel->occupancy, style);
  };
  add_bars(row.old_kernel, "old");
  add_bars(row.new_kernel, row.verdict == Verdict::slower ? "slower" : "new");
  table.add({row.name, change_in(row, [](Kernel k) { return k.arch; }), registers,
             change_in(row, [](Kernel k) { return std::to_string(k.spill_store_bytes); }),
             change_in(row, [](Kernel k) { return to_string(k.launch_bounds); }),
             change_in(row, format_block_size), occupancy, TableCell::of(row.verdict, row.gates)},
            detail);
  table.add_remark(row.reason.empty() ? other_changes(row) : row.reason);
}

Table amd_kernel_table(const std::vector<KernelResources>& kernels, Detail detail) {
  Table table{"`>>>>>>>><",
              {"kernel", "vector", "accumulator", "scalar", "vector/scalar spills", "scratch",
               "LDS", "bounds", "block", "occupancy"},
              "kernel"};
  for (const KernelResources& k : kernels) {
    const AmdRegisters amd = k.amd.value_or(AmdRegisters());
    table.add(
        {k.name, registers_cell(k), std::to_string(amd.accumulator), std::to_string(amd.scalar),
         std::format("{}/{}", k.spill_store_bytes / 4, amd.scalar_spills),
         std::to_string(k.stack_bytes), std::to_string(k.shared_bytes),
         to_string(k.launch_bounds) + (k.cap_imposed_by.empty() ? "" : "*"), format_block_size(k),
         occupancy_cell(k)},
        detail);
  }
  return table;
}

std::string count_verdicts(const std::vector<const Finding*>& rows) {
  std::map<Verdict, int> counts;
  for (const Finding* row : rows) ++counts[row->verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    parts.push_back(std::format("{} {}", count, to_string(verdict)));
  }
  return join(parts, ", ");
}

}  // namespace

Table kernel_table(const std::vector<KernelResources>& kernels, Detail detail) {
  if (!kernels.empty() && kernels.front().amd) return amd_kernel_table(kernels, detail);
  Table table{"`>>>>><><",
              {"kernel", "registers", "spill stores/loads", "stack", "shared", "bounds",
               "passed in", "block", "occupancy"},
              "kernel"};
  for (const KernelResources& k : kernels) {
    table.add(
        {k.name, registers_cell(k), std::format("{}/{}", k.spill_store_bytes, k.spill_load_bytes),
         std::to_string(k.stack_bytes), std::to_string(k.shared_bytes),
         to_string(k.launch_bounds) + (k.cap_imposed_by.empty() ? "" : "*"), k.mechanism,
         format_block_size(k), occupancy_cell(k)},
        detail);
  }
  return table;
}

Sections sections_of(const Resources& resources) {
  std::map<std::string, std::vector<KernelResources>> by_arch;
  for (const KernelResources& kernel : resources.kernels) by_arch[kernel.arch].push_back(kernel);
  Sections sections = {opening_section({})};
  for (const auto& [name, value] : resources.toolchain)
    sections.front().add(Paragraph{std::format("{}: {}", name, value)});
  for (const auto& [arch, kernels] : by_arch) {
    sections.push_back(
        {"kernels", arch, ", " + counted(kernels.size(), "kernel") + "; memory in bytes:"});
    sections.back().add(kernel_table(kernels, Detail::normal));
  }
  add_footnotes(sections.back(), resources.kernels);
  sections.push_back(notes_section(resources.notes));
  return sections;
}

void add_kernel_changes(Section& section, const std::vector<const Finding*>& rows) {
  Table table{
      "`<>>>>><",
      {"kernel", "for", "registers", "spill stores (B)", "bounds", "block", "occupancy", "verdict"},
      "kernel"};
  std::size_t changed = 0;
  std::vector<const Finding*> left_out;
  for (const Finding* row : rows) {
    const bool has_changed = row->old_kernel != row->new_kernel;
    const bool is_shown = has_changed && ++changed <= max_changes_shown;
    if (has_changed && !is_shown) left_out.push_back(row);
    const Detail shown = has_moved(row->verdict) ? Detail::summary : Detail::normal;
    add_change(table, *row, is_shown ? shown : Detail::folded);
  }
  section.add(std::move(table));
  if (!left_out.empty())
    section.add_item(std::format("{} more changed ({}); --json lists them.", left_out.size(),
                                 count_verdicts(left_out)));
  if (changed < rows.size())
    section.add_item(counted(rows.size() - changed, "kernel") +
                     " did not change in these figures.");
}

TableCell registers_cell(const KernelResources& kernel) {
  return TableCell(std::to_string(kernel.registers))
      .with_bar(kernel.registers / max_registers, "old");
}

TableCell occupancy_cell(const KernelResources& kernel) {
  return TableCell(percent(kernel.occupancy) + " (" + kernel.limited_by + ")")
      .with_bar(kernel.occupancy, "old");
}

std::string format_block_size(const KernelResources& kernel) {
  return kernel.block_size ? std::to_string(*kernel.block_size) : "-";
}

}  // namespace lockstep::report
