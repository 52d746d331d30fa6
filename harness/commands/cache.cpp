#include "build/cache.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "build/build_json.hpp"
#include "build/inventory.hpp"
#include "commands/commands.hpp"
#include "report/table.hpp"
#include "results/quantities.hpp"

namespace lockstep::cli {
namespace {

std::string format_idle(double seconds) {
  constexpr double hour = 3600;
  constexpr double day = 24 * hour;
  if (seconds >= 2 * day) return fmt::format("{:.0f} d", seconds / day);
  return seconds >= hour ? fmt::format("{:.0f} h", seconds / hour)
                         : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

CommandResult cache_command(const Context& context) {
  const Options& options = context.options;
  const bool prune = options.cache_action == "prune";
  if (!prune && (options.prune_all || !options.older_than.empty())) {
    throw Error(ExitCode::usage, "--all and --older-than go with: lockstep cache prune");
  }
  const std::string usual_age = options.prune_all ? "" : "30d";
  const std::string age = options.older_than.empty() ? usual_age : options.older_than;
  const std::vector<CacheItem> items =
      prune ? prune_cache(age.empty() ? 0 : parse_duration("--older-than", age), options.prune_all)
            : list_cache();

  Table table("<<>><", {"kind", "name", "size", "unused for", ""});
  std::uintmax_t bytes = 0;
  for (const CacheItem& item : items) {
    table.add({item.kind, item.name.substr(0, 16), format_bytes(static_cast<double>(item.bytes)),
               format_idle(item.idle_seconds), item.description});
    bytes += item.bytes;
  }
  const std::string total = fmt::format(
      "{}{}, {}, {} {}\n", prune ? "Removed " : "", counted(items.size(), "item"),
      format_bytes(static_cast<double>(bytes)), prune ? "from" : "in", cache_folder().string());
  return {ExitCode::pass, (items.empty() ? "" : table.render(context.terminal) + "\n") + total,
          cache_items_to_json(items)};
}

}  // namespace lockstep::cli
