#include "gpu/capture/ptxas.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace lockstep::capture {
namespace {

constexpr int unreported = -1;

bool has(const std::string& line, std::string_view words) {
  return line.find(words) != std::string::npos;
}

/// The word after `marker`, without quotes.
std::string word_after(const std::string& line, std::string_view marker) {
  const std::size_t begin = line.find_first_not_of(" '", line.find(marker) + marker.size());
  return begin == std::string::npos ? ""
                                    : line.substr(begin, line.find_first_of(" '", begin) - begin);
}

std::optional<int> number_before(const std::string& line, std::string_view marker) {
  const std::size_t end = line.find(marker);
  if (end == std::string::npos || end == 0) return std::nullopt;
  return std::stoi(line.substr(line.rfind(' ', end - 1) + 1));
}

/// Reads them from the newest PTX that the architecture can run: bounds may depend on
/// __CUDA_ARCH__.
Directives directives_of(const CompiledKernel& kernel, const std::vector<Ptx>& sources) {
  const auto fitness = [&](const Ptx& ptx) {
    const int target = arch_number(ptx.target);
    const bool fits = ptx.kernels.contains(kernel.symbol) && target <= arch_number(kernel.arch);
    return std::pair(fits ? target : 0, ptx.target == kernel.arch);
  };
  const auto best = std::ranges::max_element(sources, {}, fitness);
  if (best == sources.end() || !best->kernels.contains(kernel.symbol)) {
    throw std::runtime_error("the PTX lacks the kernel " + kernel.symbol);
  }
  return best->kernels.at(kernel.symbol);
}

/// This holds what ptxas says of a kernel's limits before it compiles it.
struct Overrides {
  bool ignores_threads = false;
  bool ignores_blocks = false;
  int max_registers = 0;
};

CompiledKernel begin_kernel(const std::string& line, const std::vector<Ptx>& sources,
                            std::map<std::string, Overrides>& pending) {
  CompiledKernel kernel;
  kernel.symbol = word_after(line, "entry function");
  kernel.arch = word_after(line, "' for ");
  kernel.registers = kernel.stack_bytes = unreported;
  const Directives asked = directives_of(kernel, sources);
  const Overrides overrides = std::exchange(pending[kernel.symbol], {});
  kernel.max_threads = overrides.ignores_threads ? 0 : asked.max_threads;
  kernel.min_blocks = overrides.ignores_blocks ? 0 : asked.min_blocks;
  kernel.max_registers = asked.max_registers;
  kernel.flag_max_registers = overrides.max_registers;
  return kernel;
}

void require_complete(const std::vector<CompiledKernel>& kernels, const std::vector<Ptx>& sources) {
  std::set<std::string> reported;
  for (const CompiledKernel& kernel : kernels) {
    if (kernel.registers == unreported || kernel.stack_bytes == unreported) {
      throw std::runtime_error("ptxas's report on " + kernel.symbol + " is incomplete");
    }
    reported.insert(kernel.symbol);
  }
  for (const Ptx& ptx : sources) {
    for (const auto& [symbol, directives] : ptx.kernels) {
      if (reported.contains(symbol)) continue;
      throw std::runtime_error("it was not compiled for a real architecture, such as sm_90");
    }
  }
}

}  // namespace

std::vector<CompiledKernel> parse_ptxas_report(const std::string& report,
                                               const std::vector<Ptx>& sources, bool relocatable) {
  std::vector<CompiledKernel> kernels;
  std::map<std::string, Overrides> pending;
  std::string function;  // This is the one that the next line of stack and spills is about.
  for (const std::string& line : split(report, '\n')) {
    if (has(line, " for entry ") && has(line, "will be ignored")) {
      Overrides& overrides = pending[word_after(line, " for entry ")];
      overrides.ignores_threads = overrides.ignores_threads || has(line, ".maxntid");
      overrides.ignores_blocks = overrides.ignores_blocks || has(line, "minnctapersm");
    } else if (const auto cap = number_before(line, " of maxrregcount option")) {
      pending[word_after(line, " for ")].max_registers = *cap;
    } else if (has(line, "Compiling entry function")) {
      kernels.push_back(begin_kernel(line, sources, pending));
    } else if (has(line, "Function properties for")) {
      function = word_after(line, "properties for");
    } else if (kernels.empty()) {
      continue;
    } else if (const auto frame = number_before(line, " bytes stack frame")) {
      CompiledKernel& kernel = kernels.back();
      if (function == kernel.symbol) kernel.stack_bytes = *frame;
      if (function != kernel.symbol && relocatable) continue;
      kernel.spill_store_bytes += number_before(line, " bytes spill stores").value();
      kernel.spill_load_bytes += number_before(line, " bytes spill loads").value();
    } else if (line.starts_with("ptxas") && has(line, ": Used ")) {
      CompiledKernel& kernel = kernels.back();
      kernel.registers = std::stoi(word_after(line, ": Used "));
      kernel.barriers = number_before(line, " barriers").value_or(1);  // Older toolkits omit it.
      kernel.shared_bytes = number_before(line, " bytes smem").value_or(0);
      kernel.stack_bytes =
          number_before(line, " bytes cumulative stack").value_or(kernel.stack_bytes);
    }
  }
  require_complete(kernels, sources);
  return kernels;
}

std::string without_ptxas_report(const std::string& messages) {
  std::string rest;
  for (const std::string& line : split(messages, '\n')) {
    if (!line.starts_with("ptxas info") && !has(line, " bytes stack frame, ")) rest += line + "\n";
  }
  return rest;
}

}  // namespace lockstep::capture
