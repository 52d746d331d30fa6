#include "build/toolchain.hpp"

#include <map>

#include <array>
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

/// Both the place and the version: a wrapper stays where it is while what it wraps changes.
constexpr const char* script = R"sh(
for tool in "$1" "${CC:-cc}" nvcc hipcc mpicxx; do
  command -v ${tool%% *} && $tool --version
done
mpicxx -show
)sh";

template <std::size_t Count>
std::string values_of(const std::array<const char*, Count>& names,
                      const EnvironmentChange& modules) {
  std::string values;
  for (const char* name : names) values += modules.value(name) + "\n";
  return values;
}

}  // namespace

std::string identify_toolchain(const std::string& compiler, const EnvironmentChange& modules,
                               const BuildPolicy& policy) {
  constexpr std::array choices = {"CC",      "CXX",       "CFLAGS",    "CXXFLAGS",   "CPPFLAGS",
                                  "LDFLAGS", "CUDAFLAGS", "CUDAARCHS", "Kokkos_ROOT"};
  constexpr std::array surroundings = {"CMAKE_PREFIX_PATH",
                                       "CMAKE_BUILD_TYPE",
                                       "CMAKE_TOOLCHAIN_FILE",
                                       "CPATH",
                                       "CPLUS_INCLUDE_PATH",
                                       "LIBRARY_PATH",
                                       "PKG_CONFIG_PATH",
                                       "LOADEDMODULES",
                                       "NVCC_APPEND_FLAGS",
                                       "NVCC_PREPEND_FLAGS",
                                       "NVCC_WRAPPER_DEFAULT_COMPILER"};
  const std::string asked =
      compiler + "\n" + join(modules.modules, " ") + "\n" + values_of(choices, modules);
  const fs::path memo = cache_folder() / "toolchains" / digest(asked);
  if (!policy.allowed) return read_file(memo).value_or("");

  static std::map<std::string, std::string> known;
  if (known.contains(asked)) return known.at(asked);
  std::string program = compiler.empty() ? modules.value("CXX") : compiler;
  if (program.empty()) program = "c++";
  const Outcome tools =
      run_to_end({{"sh", "-c", script, "sh", program}, modules.set, {}, modules.unset});
  const std::string identity = digest(asked + values_of(surroundings, modules) + tools.output);
  if (read_file(memo) != identity) write_to_cache(memo, identity);
  return known[asked] = identity;
}

}  // namespace lockstep
