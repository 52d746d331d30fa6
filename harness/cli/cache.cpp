#include <memory>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/flag_types.hpp"
#include "store/cache.hpp"
#include "store/inventory.hpp"

namespace lockstep::commands {
namespace {

class CacheCommand : public Subcommand {
 public:
  explicit CacheCommand(CLI::App& app) {
    app.add_option("ACTION", action_, "list, or prune")
        ->check(CLI::IsMember({"list", "prune"}).description(""));
    add_parsed(app, "--older-than", "TIME", older_than_, parse_duration,
               "Prune what has been unused for this long [30d]");
    app.add_flag("--all", all_, "Prune whatever its age, and the baselines' workers too");
    outputs.add_json_to(app);
  }

  CommandResult run() override {
    constexpr double thirty_days = 30 * 24 * 3600;
    if (action_ == "prune") {
      return {{CacheListing{prune_cache(older_than_.value_or(all_ ? 0 : thirty_days), all_),
                            cache_folder(), true}}};
    }
    if (all_ || older_than_)
      throw Error(ExitCode::usage, "--all and --older-than go with: lockstep cache prune");
    return {{CacheListing{list_cache(), cache_folder()}}};
  }

 private:
  std::string action_;
  std::optional<double> older_than_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> cache_command(CLI::App& app) {
  return std::make_unique<CacheCommand>(app);
}

}  // namespace lockstep::commands
