#include "side/builtin_benchmarks.hpp"

#include <set>

#include "base/text.hpp"
#include "build/project.hpp"

namespace lockstep {
namespace {

/// A case's name starts with its folder. Each source of the primitives is a kernel of its own, and
/// spells the name's next part out.
std::string kernel_of(const std::string& name) {
  const std::vector<std::string> parts = split(name, '/');
  if (parts.size() < 2 || !fs::is_directory(own_project() / "kernels" / parts[0])) return "";
  if (parts[0] != "primitives") return parts[0];
  for (const fs::path& source : folder_entries(own_project() / "kernels" / parts[0])) {
    if (source.extension() == ".cpp" &&
        read_file(source).value_or("").find(">(\"" + parts[1] + '"') != std::string::npos)
      return source.stem();
  }
  return parts[0];
}

}  // namespace

std::string builtin_benchmarks_for(const std::vector<std::string>& cases) {
  std::set<std::string> kernels;
  for (const std::string& name : cases) kernels.insert(kernel_of(name));
  return kernels.contains("") ? "" : join({kernels.begin(), kernels.end()}, ";");
}

}  // namespace lockstep
