#include "side/layouts.hpp"

#include <algorithm>
#include <format>

#include "base/elf.hpp"
#include "base/process/console.hpp"
#include "base/text.hpp"
#include "build/layouts.hpp"
#include "build/libraries.hpp"
#include "side/kinds.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// Gives those of the `inputs` that the side does not read when it runs as its first layout.
std::set<fs::path> inputs_not_found(Side side, const Layouts& layouts, std::set<fs::path> inputs,
                                    const Selection& selection) {
  side.launch = laid_out(side.launch, layouts.all.front());
  for (const fs::path& file : trace_files(side, selection).read) inputs.erase(file);
  return inputs;
}

/// A kept copy differs from its original only in having a RUNPATH for an RPATH.
bool is_same_binary(const fs::path& first, const fs::path& second) {
  return with_runpath(read_file(first).value_or("")) ==
         with_runpath(read_file(second).value_or(""));
}

/// Gives the names of the side's own libraries that differ from those of `other`.
std::vector<std::string> changed_libraries(const Side& side, const Side& other) {
  const auto is_library = [](const Difference& each) { return each.name.starts_with("library."); };
  if (std::ranges::none_of(differences(side.fingerprint, other.fingerprint), is_library)) return {};
  const Properties theirs = own_libraries(other.executable, settings_of(other.launch));
  std::vector<std::string> names;
  for (const auto& [name, path] : own_libraries(side.executable, settings_of(side.launch))) {
    if (!theirs.contains(name) || !is_same_binary(path, theirs.at(name))) names.push_back(name);
  }
  return names;
}

/// The result is empty if all the code that differs between `side` and `other` moves.
std::string why_fixed(const Side& side, const Side& other) {
  std::vector<std::string> libraries = changed_libraries(side, other);
  if (side.layouts.all.empty()) {
    const bool is_one_program =
        libraries.empty() && is_same_binary(side.executable, other.executable);
    return is_one_program ? "" : side.layouts.obstacle;
  }
  std::erase_if(libraries, [&](const std::string& name) {
    const fs::path& folder = side.layouts.all.front().library_folder;
    return !folder.empty() && fs::exists(folder / name);
  });
  return libraries.empty() ? "" : "no CMake build folder links its " + join(libraries, " or ");
}

}  // namespace

Layouts layouts_for(const LaunchSpec& side) {
  std::shared_ptr<const CacheLock> host;
  return layouts_of(side.worker, settings_of(side), [&] {
    if (!side.options.may_build) return false;
    host = reserve_host_for(HostUse::building);
    show_status("linking the layouts of " + side.name);
    return true;
  });
}

namespace {

Layouts usable_layouts(const Side& side, const Selection& selection) {
  std::error_code elsewhere;
  if (!fs::equivalent(side.launch.worker, side.executable, elsewhere)) {
    return {{}, "it only starts the real worker, so put it in --launcher"};
  }
  Layouts layouts = layouts_for(side.launch);
  if (layouts.all.empty() || layouts.mirrored.empty()) return layouts;

  // A program may look for an input beside itself, and go on with a default if it finds none.
  const UsedFiles& used = files_of(side, selection);
  std::set<fs::path> inputs = used.read;
  std::erase_if(inputs, [&](const fs::path& file) {
    return used.run.contains(file) || belongs_to_system(file) || is_elf(file) || !fs::exists(file);
  });
  if (!inputs.empty()) inputs = inputs_not_found(side, layouts, inputs, selection);
  if (inputs.empty()) return layouts;
  for (const fs::path& file : inputs) {
    if (is_inside(file, layouts.mirrored)) link_into_layouts(layouts, side.executable, file);
  }
  inputs = inputs_not_found(side, layouts, inputs, selection);
  return inputs.empty()
             ? layouts
             : Layouts{{},
                       "a copy of it in another folder does not find " + inputs.begin()->string()};
}

}  // namespace

Side with_layouts(Side side, const Selection& selection) {
  if (std::exchange(side.awaits_layouts, false)) side.layouts = usable_layouts(side, selection);
  return side;
}

std::optional<LayoutCounts> layout_counts(const std::vector<Side>& sides, const Method& method) {
  const auto count = [](const Side& side) { return static_cast<int>(side.layouts.all.size()); };
  const auto [fewest, most] = std::ranges::minmax_element(sides, {}, count);
  if (method.as_built || count(*fewest) == 0) return std::nullopt;
  return LayoutCounts{count(*fewest), count(*most)};
}

LaunchSpec launch_at(const std::vector<Side>& sides, std::size_t side, const Placement& placement) {
  const Side& own = sides[side];
  if (!placement.layout) return own.launch;
  return laid_out(own.launch, own.layouts.all[placement.layout_for(side) % own.layouts.all.size()]);
}

Notes notes_on_placement(const std::vector<Side>& sides) {
  if (sides.front().launch.is_command()) return {};

  Notes notes;
  for (std::size_t i = 0; i < sides.size() && sides.size() > 1; ++i) {
    const std::string cause = why_fixed(sides[i], i == 0 ? sides.back() : sides.front());
    if (cause.empty()) continue;
    notes.emplace_back(std::format(
        "Placement was not varied, so code that has only moved may read as slower or faster. Of "
        "{}: {}. docs/placement.md says what it takes.",
        sides[i].launch.name, cause));
  }
  return notes;
}

}  // namespace lockstep
