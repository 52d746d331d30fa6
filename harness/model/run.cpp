#include "model/run.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep {

const CaseRun* Run::find(const std::string& case_name) const {
  const auto found = std::ranges::find(cases, case_name, &CaseRun::name);
  return found == cases.end() ? nullptr : &*found;
}

std::vector<std::string> Run::case_names() const {
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), &CaseRun::name);
  return names;
}

bool is_part_of_profile(std::string_view case_name) {
  return std::ranges::any_of(std::array{"kernel/", "region/", "copy/", "timer/"},
                             [&](const char* kind) { return case_name.starts_with(kind); });
}

Run run_of_kernels(std::string name, Resources resources) {
  Run run{std::move(name)};
  run.fingerprint = {
      {}, Shape::of_kernels(architectures_of(resources.kernels)), resources.toolchain};
  run.resources = std::move(resources);
  return run;
}

ExitCode exit_code(const Run& run) {
  ExitCode code = ExitCode::absent;
  for (const CaseRun& each : run.cases) {
    if (each.series.status == Status::failed) return ExitCode::failed;
    if (each.is_measured()) code = ExitCode::pass;
  }
  return code;
}

std::string_view to_string(Source source) {
  constexpr std::array names = {"workers", "commands", "files"};
  return names.at(static_cast<std::size_t>(source));
}

const SourceTraits& traits_of(Source source) {
  static constexpr std::array traits = {SourceTraits{"worker", true, false, true},
                                        SourceTraits{"command", true, true, false},
                                        SourceTraits{"file", false, false, false}};
  return traits.at(static_cast<std::size_t>(source));
}

}  // namespace lockstep
