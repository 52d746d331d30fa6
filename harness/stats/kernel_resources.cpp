#include "stats/kernel_resources.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

#include "base/text.hpp"

namespace lockstep::resources {
namespace {

using Kernels = std::vector<KernelResources>;

/// Says whether `kernel` is held to fewer registers than `other`, without its source asking.
bool has_tighter_imposed_cap(const KernelResources& kernel, const KernelResources& other) {
  return !kernel.cap_imposed_by.empty() &&
         kernel.register_cap < other.register_cap.value_or(std::numeric_limits<int>::max());
}

/// Gives the bytes by which `kernel` keeps more in accumulator registers than `other`, for want of
/// vector registers. One that has those to spare uses accumulators for matrix instructions.
int accumulator_spill_gain(const KernelResources& kernel, const KernelResources& other) {
  constexpr int max_vector_registers = 256;
  constexpr int reserved = 8;
  constexpr int register_bytes = 4;
  if (!kernel.amd || !other.amd) return 0;
  const int cap = kernel.register_cap.value_or(2 * max_vector_registers);
  const bool is_full =
      kernel.registers + reserved >= std::min(cap, max_vector_registers) ||
      (kernel.arch != "gfx908" && kernel.registers + kernel.amd->accumulator + reserved >= cap);
  return is_full ? register_bytes * (kernel.amd->accumulator - other.amd->accumulator) : 0;
}

std::string describe_accumulators(const KernelResources& before, const KernelResources& after) {
  return std::format("spills into {} accumulator registers where it used {}",
                     after.amd.value().accumulator, before.amd.value().accumulator);
}

std::string describe_spills(const KernelResources& before, const KernelResources& after) {
  return std::format("spills {} bytes where it spilled {}", after.spill_store_bytes,
                     before.spill_store_bytes);
}

std::vector<std::string> faults_of(const KernelResources& before, const KernelResources& after,
                                   const ResourceLimits& limits) {
  std::vector<std::string> faults;
  if (has_tighter_imposed_cap(after, before)) {
    faults.push_back(
        std::format("is capped at {} registers by {}, which the source did not ask for",
                    after.register_cap.value(), after.cap_imposed_by));
  }
  if (after.spill_store_bytes - before.spill_store_bytes > limits.spill_gain) {
    faults.push_back(describe_spills(before, after));
  }
  if (accumulator_spill_gain(after, before) > limits.spill_gain) {
    faults.push_back(describe_accumulators(before, after));
  }
  if (limits.register_gain && after.registers - before.registers > *limits.register_gain) {
    faults.push_back(std::format("takes {} registers where it took {}, past the limit of {} more",
                                 after.registers, before.registers, *limits.register_gain));
  }
  if (limits.block_size_change && before.block_size && after.block_size &&
      std::abs(*after.block_size - *before.block_size) > *limits.block_size_change) {
    faults.push_back(std::format("gets blocks of {} threads where it got {}, past the limit of {}",
                                 *after.block_size, *before.block_size, *limits.block_size_change));
  }
  return faults;
}

void judge_pair(Finding& row, const ResourceLimits& limits) {
  const KernelResources& before = row.old_kernel.value();
  const KernelResources& after = row.new_kernel.value();
  const std::vector<std::string> faults = faults_of(before, after, limits);
  row.verdict = Verdict::faster;
  if (!faults.empty()) {
    row.verdict = Verdict::slower;
    row.reason = join(faults, ", and ");
  } else if (before.spill_store_bytes - after.spill_store_bytes > limits.spill_gain) {
    row.reason = describe_spills(before, after);
  } else if (accumulator_spill_gain(before, after) > limits.spill_gain) {
    row.reason = describe_accumulators(before, after);
  } else if (has_tighter_imposed_cap(before, after)) {
    row.reason = "is no longer capped by " + before.cap_imposed_by;
  } else {
    row.verdict = Verdict::same;
  }
}

void judge_missing(Finding& row, const Kernels& new_kernels) {
  const std::string& arch = row.old_kernel.value().arch;
  row.verdict = Verdict::skipped;
  if (!std::ranges::contains(new_kernels, arch, &KernelResources::arch)) {
    row.reason = "the new side is not compiled for " + arch;
    return;
  }
  // Otherwise renaming a kernel would take it out of the gate unnoticed.
  if (!is_part_of_kokkos(row.name)) row.verdict = Verdict::failed;
  row.reason = "the new side lacks this kernel";
}

/// Moves each spare kernel to the row that lacks one and has its key, if that is unambiguous.
template <class Name>
void pair_up(std::vector<Finding>& rows, Kernels& spare, const Name& name_of) {
  using Key = std::pair<std::string, std::string>;
  std::map<Key, std::vector<Finding*>> lacking;
  std::map<Key, int> offered;
  for (Finding& row : rows) {
    if (!row.new_kernel) lacking[{name_of(row.name), row.old_kernel.value().arch}].push_back(&row);
  }
  for (const KernelResources& kernel : spare) ++offered[{name_of(kernel.name), kernel.arch}];
  std::erase_if(spare, [&](const KernelResources& kernel) {
    const Key key(name_of(kernel.name), kernel.arch);
    if (lacking[key].size() != 1 || offered[key] != 1) return false;
    lacking[key].front()->name = kernel.name;
    lacking[key].front()->new_kernel = kernel;
    return true;
  });
}

Finding row_for(const KernelResources& kernel) {
  Finding row;
  row.name = kernel.name;
  row.basis = Basis::compiled;
  return row;
}

/// Lower is worse: by verdict, then by the spills gained, then by how far the registers moved.
auto rank_of(const Finding& row) {
  if (!row.old_kernel || !row.new_kernel) return std::tuple(row.verdict, 0, 0);
  return std::tuple(row.verdict,
                    row.old_kernel->spill_store_bytes - row.new_kernel->spill_store_bytes -
                        accumulator_spill_gain(*row.new_kernel, *row.old_kernel),
                    -std::abs(row.old_kernel->registers - row.new_kernel->registers));
}

}  // namespace

std::vector<Finding> judge(const Kernels& old_kernels, const Kernels& new_kernels,
                           const ResourceLimits& limits) {
  std::vector<Finding> rows;
  for (const KernelResources& kernel : old_kernels) {
    rows.emplace_back(row_for(kernel)).old_kernel = kernel;
  }
  Kernels spare = new_kernels;
  pair_up(rows, spare, std::identity());
  pair_up(rows, spare, without_bounds);  // The source may have changed its bounds.
  for (Finding& row : rows) {
    if (row.new_kernel) {
      judge_pair(row, limits);
    } else {
      judge_missing(row, new_kernels);
    }
  }
  for (const KernelResources& kernel : spare) {
    Finding& row = rows.emplace_back(row_for(kernel));
    row.new_kernel = kernel;
    row.verdict = Verdict::new_case;
    row.reason = "the old side lacks this kernel";
  }
  for (Finding& row : rows) {
    row.quantity = quantity_of(row.old_kernel, row.new_kernel);
    if (!row.old_kernel || !row.new_kernel) continue;
    // From here on, two kernels are equal if their figures are.
    const std::string old_code = std::exchange(row.old_kernel->code, {});
    const std::string new_code = std::exchange(row.new_kernel->code, {});
    if (!old_code.empty() && !new_code.empty() && old_code != new_code) row.changed = {row.name};
  }
  std::ranges::stable_sort(rows, {}, rank_of);
  return rows;
}

void add_to_timed(Comparison& comparison, const Resources& before, const Resources& after,
                  const ResourceLimits& limits) {
  add_notes(comparison.notes, after.notes.empty() ? before.notes : after.notes);
  const bool has_limit = limits.spill_gain != 0 || limits.register_gain || limits.block_size_change;
  if (before.kernels.empty() || after.kernels.empty()) {
    if (!has_limit && (before.kernels.empty() || after.notes.empty())) return;
    Finding& row = comparison.cases.emplace_back();
    row.name = "registers and spills";
    row.verdict = Verdict::failed;
    row.reason = std::format("the {} side has no GPU figures to judge",
                             after.kernels.empty() ? "new" : "old");
    return;
  }
  for (Finding& row : judge(before.kernels, after.kernels, limits)) {
    if (row.verdict == Verdict::failed) row.verdict = Verdict::skipped;  // The timing covers it.
    row.gates = row.verdict == Verdict::slower;
    comparison.cases.push_back(std::move(row));
  }
}

std::string without_bounds(std::string kernel_name) {
  const std::size_t begin = kernel_name.rfind("/bounds:");
  if (begin == std::string::npos) return kernel_name;
  return kernel_name.erase(begin, kernel_name.find('/', begin + 1) - begin);
}

}  // namespace lockstep::resources
