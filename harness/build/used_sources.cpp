#include "build/used_sources.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace lockstep {
namespace {

bool is_in_listing(const fs::path& entry, const std::string& listed) {
  const std::size_t wildcard = listed.find_first_of("*?[{");
  if (wildcard != std::string::npos) return entry.string().starts_with(listed.substr(0, wildcard));
  return listed == (entry.has_parent_path() ? entry.parent_path() : ".");
}

/// `change` is a line of git's raw diff, such as ":100644 100644 1f2e 3d4c M".
bool bears_on(const UsedCheckout& checkout, const std::string& change, const fs::path& path) {
  constexpr std::array shape_the_checkout = {".gitattributes", ".gitmodules", ".lfsconfig"};
  constexpr std::array plain_modes = {"000000", "040000", "100644", "100755"};
  const std::vector<std::string> words = split(change.substr(1), ' ');
  const auto is_plain = [&](const std::string& mode) {
    return std::ranges::contains(plain_modes, mode);
  };
  const UsedSources& used = checkout.sources;
  if (!is_plain(words.at(0)) || !is_plain(words.at(1)) || used.opened.contains(path) ||
      std::ranges::contains(shape_the_checkout, path.filename()))
    return true;
  // A file that was moved or linked may have been read under another name.
  std::error_code gone;
  if (words[0].starts_with("100") && fs::hard_link_count(checkout.folder / path, gone) != 1)
    return true;
  if (words[0] == words[1]) return false;
  return used.sought.contains(path) || std::ranges::any_of(used.listed, [&](const auto& listed) {
           return is_in_listing(path, listed);
         });
}

}  // namespace

void add_sources(UsedSources& sources, const UsedFiles& used, const fs::path& checkout) {
  const fs::path root = fs::canonical(checkout);
  const auto add = [&](std::set<std::string>& names, const std::set<fs::path>& paths) {
    for (const fs::path& path : paths) {
      if (path == root || is_inside(path, root)) names.insert(path.lexically_relative(root));
    }
  };
  add(sources.opened, used.read);
  add(sources.opened, used.written);
  add(sources.sought, used.sought);
  add(sources.listed, used.listed);
}

bool differs_in_use(const Repository& repository, const UsedCheckout& checkout,
                    const std::string& other) {
  const Outcome diff =
      run_git(repository.root(), {"diff-tree", "-r", "-t", "-z", checkout.commit, other});
  const std::vector<std::string> fields = split(diff.output, '\0');
  if (!diff.succeeded || fields.size() % 2 != 0) return true;
  for (std::size_t i = 0; i < fields.size(); i += 2) {
    if (!fields[i].starts_with(':') || bears_on(checkout, fields[i], fields[i + 1])) return true;
  }
  return false;
}

}  // namespace lockstep
