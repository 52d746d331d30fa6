#include "build/layout_folder.hpp"

namespace lockstep {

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

}  // namespace lockstep
