#include "build/kept_worker.hpp"

#include <set>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/layouts.hpp"
#include "build/libraries.hpp"
#include "store/cache.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

fs::path folder_of(const std::string& id, KeptFor purpose) {
  return cache_folder() / (purpose == KeptFor::baseline ? "workers" : "built-workers") / id;
}

std::string digest_of_folder(const fs::path& folder) {
  std::string digests;
  for (const fs::path& file : entries_below(folder)) {
    digests += file.lexically_relative(folder).string() + digest(read_file(file).value_or(""));
  }
  return digest(digests);
}

void copy_binary(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  let_library_path_win(to);
}

void copy_layouts(const Layouts& layouts, const fs::path& name, const fs::path& folder) {
  if (layouts.all.empty()) write_obstacle(folder, layouts.obstacle);
  for (std::size_t number = 0; number < layouts.all.size(); ++number) {
    const Layout copy = layout_in(folder, number, name);
    copy_binary(layouts.all[number].executable, copy.executable);
    for (const fs::path& library : folder_entries(layouts.all[number].library_folder)) {
      copy_binary(library, copy.library_folder / library.filename());
    }
  }
}

KeptWorker kept_as(const std::string& id, const fs::path& name, KeptFor purpose) {
  const fs::path libraries = folder_of(id, purpose) / "lib";
  KeptWorker kept{id, folder_of(id, purpose) / "bin" / name,
                  fs::exists(libraries) ? libraries : fs::path()};
  for (const std::string& line :
       split(read_file(folder_of(id, purpose) / "outputs.txt").value_or(""), '\n'))
    kept.outputs[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
  return kept;
}

}  // namespace

KeptWorker keep_worker(const fs::path& worker, const Environment& environment,
                       const Layouts& layouts, KeptFor purpose, const Properties& outputs) {
  const TempDir draft;
  copy_binary(worker, draft.path() / "bin" / worker.filename());
  for (const auto& [name, path] : own_libraries(fs::canonical(worker), environment)) {
    // Under its real name too, which the fingerprint shows.
    const fs::path real_name = fs::canonical(path).filename();
    copy_binary(path, draft.path() / "lib" / real_name);
    if (real_name != name) fs::create_symlink(real_name, draft.path() / "lib" / name);
  }
  copy_layouts(layouts, worker.filename(), draft.path() / "layouts");
  std::string listing;
  for (const auto& [name, content] : outputs)
    listing.append(content).append(" ").append(name) += '\n';
  if (!listing.empty()) write_file(draft.path() / "outputs.txt", listing);
  const std::string id = digest_of_folder(draft.path());
  const bool damaged =
      fs::exists(folder_of(id, purpose)) && digest_of_folder(folder_of(id, purpose)) != id;
  if (damaged) fs::remove_all(folder_of(id, purpose));
  draft.publish(folder_of(id, purpose));
  keep_secrets_out_of(folder_of(id, purpose), secrets_known_to_builds(Secrecy::surely));
  return kept_as(id, worker.filename(), purpose);
}

std::optional<Layouts> kept_layouts(const fs::path& executable) {
  const fs::path folder = executable.parent_path().parent_path();
  for (const KeptFor purpose : {KeptFor::baseline, KeptFor::build}) {
    std::error_code elsewhere;
    if (!fs::equivalent(folder, folder_of(folder.filename(), purpose), elsewhere)) continue;
    return read_layouts(folder / "layouts", executable.filename());
  }
  return std::nullopt;
}

std::optional<KeptWorker> find_kept_worker(const std::string& id, const std::string& name,
                                           KeptFor purpose) {
  hold_cache();
  static std::set<fs::path> verified;  // Reading all its layouts once a run is enough.
  const fs::path folder = folder_of(id, purpose);
  if (id.empty() || (!verified.contains(folder) && digest_of_folder(folder) != id))
    return std::nullopt;
  verified.insert(folder);
  return kept_as(id, name, purpose);
}

}  // namespace lockstep
