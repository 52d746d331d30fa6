#include "build/tree_map.hpp"

#include <algorithm>

#include "store/cache.hpp"

namespace lockstep {

std::optional<fs::path> TreeMap::counterpart(const fs::path& real) const {
  if (is_in_cache(real)) return std::nullopt;
  for (const auto& [from, to] : folders_) {
    if (real == from) return to;
    if (is_inside(real, from)) return to / real.lexically_relative(from);
  }
  return std::nullopt;
}

std::optional<fs::path> TreeMap::translate_path(const fs::path& path) const {
  std::error_code unreadable;
  fs::path start;
  for (const fs::path& part : path) {
    start /= part;
    const fs::path real = fs::canonical(start, unreadable);
    if (unreadable) break;
    const std::optional<fs::path> other = counterpart(real);
    if (!other) continue;
    fs::path turned = start == path ? *other : *other / path.lexically_relative(start);
    const bool is_output = outputs_.contains(fs::weakly_canonical(path, unreadable));
    if (!is_output && fs::exists(path, unreadable) && !fs::exists(turned, unreadable)) break;
    return turned;
  }
  return std::nullopt;
}

std::string TreeMap::translate(const std::string& text) const {
  constexpr std::string_view breaks = " \t\n:;,='\"|&<>()";
  std::string turned;
  for (std::size_t at = 0; at < text.size();) {
    const bool follows_flag = turned.ends_with("-I") || turned.ends_with("-L");
    if (text[at] != '/' || (at > 0 && !breaks.contains(text[at - 1]) && !follows_flag)) {
      turned += text[at++];
      continue;
    }
    std::size_t known = 0;  // A tree's own path may have blanks in it.
    for (const auto& [from, to] : folders_) {
      if (text.compare(at, from.string().size(), from.string()) == 0)
        known = std::max(known, from.string().size());
    }
    const std::size_t end = std::min(text.find_first_of(breaks, at + known), text.size());
    const std::string path = text.substr(at, end - at);
    turned += translate_path(path).value_or(path).string();
    at = end;
  }
  return turned;
}

}  // namespace lockstep
