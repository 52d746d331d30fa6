#include "gpu/capture/ptx.hpp"

#include "base/text.hpp"

namespace lockstep::capture {

Ptx parse_ptx(const std::string& text) {
  Ptx ptx;
  Directives* open = nullptr;  // The reader is between a kernel's name and its body.
  for (const std::string& line : split(text, '\n')) {
    const std::string rest = trim(line.substr(line.find(' ') + 1));
    if (line.starts_with("// Cuda compilation tools")) {
      ptx.toolkit = trim(line.substr(line.rfind('V') + 1));
    } else if (line.starts_with(".target ")) {
      ptx.target = rest.substr(0, rest.find(','));
    } else if (line.starts_with('.') && line.find(".entry ") != std::string::npos) {
      const std::string name = line.substr(line.rfind(' ') + 1);
      open = &ptx.kernels[name.substr(0, name.find('('))];
    } else if (open == nullptr || line.starts_with('{')) {
      open = nullptr;
    } else if (line.starts_with(".maxntid ") || line.starts_with(".reqntid ")) {
      open->max_threads = 1;
      for (const std::string& extent : split(rest, ',')) open->max_threads *= std::stoi(extent);
    } else if (line.starts_with(".minnctapersm ")) {
      open->min_blocks = std::stoi(rest);
    } else if (line.starts_with(".maxnreg ")) {
      open->max_registers = std::stoi(rest);
    }
  }
  return ptx;
}

int arch_number(const std::string& arch) {
  return std::stoi(arch.substr(arch.find('_') + 1));
}

}  // namespace lockstep::capture
