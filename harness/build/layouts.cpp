#include "build/layouts.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <format>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/kept_worker.hpp"
#include "build/libraries.hpp"
#include "build/relink.hpp"
#include "build/sandbox.hpp"
#include "model/placement.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

/// This says why a worker has no layouts.
struct LinkObstacle {
  std::string what;
};

/// This is the worker, or a shared library of its own.
struct Linked {
  fs::path file;
  std::string loaded_as;  ///< It is empty for the worker.
  LinkCommand link;
};

void await_link(Process& link, const Linked& linked) {
  const std::string name = linked.file.filename();
  link.wait();
  if (!link.succeeded()) {
    throw LinkObstacle{name + " could not be linked again" + quote_last_lines(link.output(), 2)};
  }
}

/// The objects may have been compiled again since. Returns what the link took.
Seconds require_same_link(const Linked& linked, const fs::path& scratch) {
  const Clock::time_point start = Clock::now();
  const fs::path plain = scratch / linked.file.filename();
  Process link(relink(linked.link, plain, std::nullopt, scratch));
  await_link(link, linked);
  if (!same_contents(plain, linked.file)) {
    throw LinkObstacle{linked.file.filename().string() +
                       " is not what the objects in its build folder link to now"};
  }
  return Clock::now() - start;
}

/// It takes a whole set for a loop to meet the same places on both sides. Where that would be too
/// costly, half a set at least shows how much the rest could matter.
std::size_t layouts_to_make(Seconds link, std::uintmax_t bytes) {
  constexpr Seconds time_for_all{120};
  constexpr std::uintmax_t space_for_all = 1U << 30U;
  const bool is_costly =
      layouts_a_set * link > time_for_all || layouts_a_set * bytes > space_for_all;
  return is_costly ? layouts_a_set / 2 : layouts_a_set;
}

void link_layouts(const std::vector<Linked>& files, const fs::path& executable,
                  const fs::path& folder) {
  const fs::path scratch = folder / "scratch";
  fs::create_directories(scratch);
  Seconds seconds{0};
  std::uintmax_t bytes = 0;
  for (const Linked& linked : files) {
    seconds += require_same_link(linked, scratch);
    bytes += fs::file_size(scratch / linked.file.filename());
  }

  const std::size_t count = layouts_to_make(seconds, bytes);
  const auto at_once = static_cast<std::size_t>(std::min(usable_cpus(), 4));
  constexpr Seconds slow_link{20};
  if (seconds > slow_link) {
    announce(std::format("linking {} layouts of {}, at {:.0f} s each; --as-built does without them",
                         count, executable.filename().string(), seconds.count()));
  }
  for (const Linked& linked : files) {
    const LinkCommand movable = with_movable_code(linked.link, scratch);
    std::vector<fs::path> outputs;
    std::deque<Process> links;
    for (std::size_t number = 0; number < count; ++number) {
      const Layout layout = layout_in(folder, number, executable);
      outputs.push_back(linked.loaded_as.empty() ? layout.executable
                                                 : layout.library_folder / linked.loaded_as);
      fs::create_directories(outputs.back().parent_path());
      if (number >= at_once) await_link(links[number - at_once], linked);
      links.emplace_back(relink(movable, outputs.back(), number, scratch));
    }
    for (Process& link : links) await_link(link, linked);
    if (files.size() > 1) std::ranges::for_each(outputs, let_library_path_win);
  }
  fs::remove_all(scratch);
}

/// A worker may look for files from where it is. So each layout has links to all that lies beside
/// the worker, and beside each folder on the way down to it from `root`.
void mirror_surroundings(const fs::path& root, const fs::path& executable, const Layout& layout) {
  fs::path copy = layout.executable.parent_path();
  for (fs::path way = executable.parent_path();;
       way = way.parent_path(), copy = copy.parent_path()) {
    for (const fs::path& entry : folder_entries(root / way)) {
      std::error_code is_there;
      if (entry.filename() != "CMakeFiles")
        fs::create_symlink(entry, copy / entry.filename(), is_there);
    }
    if (way.empty()) return;
  }
}

/// They lie in the build folder, so that they go when it goes; in the cache if that cannot be
/// written.
fs::path home_of_layouts(const fs::path& build, const fs::path& worker) {
  const fs::path own = build / "CMakeFiles";
  return (::access(own.c_str(), W_OK) == 0 ? own / "lockstep-layouts"
                                           : cache_folder() / "layouts") /
         digest(worker.string());
}

std::vector<Linked> links_of(const fs::path& worker, const Properties& libraries) {
  const std::optional<LinkCommand> own = find_link_command(worker);
  if (!own) throw LinkObstacle{"its CMake build folder has no command that links it"};
  std::vector<Linked> files = {{worker, "", *own}};
  for (const auto& [name, path] : libraries) {
    if (auto link = find_link_command(path)) files.push_back({fs::canonical(path), name, *link});
  }
  return files;
}

/// Whole or not at all, and in place of those of earlier builds.
void make_layouts(const std::vector<Linked>& files, const fs::path& executable,
                  const fs::path& folder) {
  const fs::path draft = folder.string() + "-" + std::to_string(::getpid());
  std::error_code ignored;
  try {
    link_layouts(files, executable, draft);
  } catch (...) {
    fs::remove_all(draft, ignored);
    throw;
  }
  fs::rename(draft, folder, ignored);  // Another run may have got there first.
  fs::remove_all(draft, ignored);
  const std::string build = folder.stem();
  for (const fs::path& other : folder_entries(folder.parent_path())) {
    if (!other.filename().string().starts_with(build)) fs::remove_all(other, ignored);
  }
}

}  // namespace

Layout layout_in(const fs::path& folder, std::size_t number, const fs::path& executable) {
  const fs::path own = folder / std::to_string(number);
  return {own / "bin" / executable, own / "lib"};
}

std::optional<Layouts> read_layouts(const fs::path& folder, const fs::path& executable) {
  if (const auto obstacle = read_file(folder / "obstacle.txt")) return Layouts{{}, *obstacle};
  Layouts layouts;
  while (true) {
    Layout next = layout_in(folder, layouts.all.size(), executable);
    std::error_code unreadable;
    if (!fs::exists(next.executable, unreadable)) break;
    if (!fs::exists(next.library_folder)) next.library_folder.clear();
    layouts.all.push_back(next);
  }
  return layouts.all.empty() ? std::nullopt : std::optional(layouts);
}

void write_obstacle(const fs::path& folder, const std::string& obstacle) {
  fs::create_directories(folder);
  write_file_atomically(folder / "obstacle.txt", obstacle);
}

Layouts layouts_of(const fs::path& worker, const Environment& environment,
                   const std::function<bool()>& may_link) {
  const fs::path real = fs::canonical(worker);
  if (auto kept = kept_layouts(real)) return *kept;
  const std::optional<fs::path> build = build_folder_for(real);
  if (!build) return {{}, "it is in no CMake build folder"};

  const Properties libraries = own_libraries(real, environment);
  std::string loaded;
  for (const auto& [name, path] : libraries) loaded += name + digest(read_file(path).value_or(""));
  const fs::path folder =
      home_of_layouts(*build, real) / (digest(read_file(real).value_or("")) + "." + digest(loaded));
  fs::path root = *build;
  while (!is_inside(real, root)) root = root.parent_path();
  // A layout lies as deep in its own folder as the worker does, so that ../.. stays within that.
  const fs::path executable = real.lexically_relative(root.parent_path().parent_path());
  try {
    // A folder appears whole, so one that is there without layouts is damaged.
    const auto has_layouts = [&] {
      return fs::exists(layout_in(folder, 0, executable).executable);
    };
    if (!has_layouts()) {
      const std::vector<Linked> files = links_of(real, libraries);
      if (!may_link()) return {{}, "--no-build forbids linking it again, which --build-only does"};
      if (fs::exists(folder) && !has_layouts()) fs::remove_all(folder);
      // Another run may have linked them while this one waited, and be using them.
      if (!has_layouts()) make_layouts(files, executable, folder);
    }
  } catch (const LinkObstacle& obstacle) {
    return {{}, obstacle.what};
  } catch (const Error& error) {  // The node may lack the compiler, for one.
    return {{}, error.what()};
  }
  Layouts layouts =
      read_layouts(folder, executable).value_or(Layouts{{}, "it was rebuilt meanwhile"});
  for (const Layout& layout : layouts.all)
    mirror_surroundings(root, real.lexically_relative(root), layout);
  layouts.mirrored = root.parent_path().parent_path();
  return layouts;
}

void link_into_layouts(const Layouts& layouts, const fs::path& worker, const fs::path& file) {
  const fs::path way = file.lexically_relative(fs::canonical(worker).parent_path());
  for (const Layout& layout : layouts.all) {
    const fs::path link = (layout.executable.parent_path() / way).lexically_normal();
    std::error_code is_there;
    fs::create_directories(link.parent_path(), is_there);
    fs::create_symlink(file, link, is_there);
  }
}

}  // namespace lockstep
