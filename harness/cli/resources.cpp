#include <memory>
#include <string>

#include "cli/command.hpp"
#include "cli/experiment_flags.hpp"
#include "side/resolve.hpp"
#include "side/selection.hpp"

namespace lockstep::commands {
namespace {

class ResourcesCommand : public Subcommand {
 public:
  explicit ResourcesCommand(CLI::App& app) {
    app.add_option("WORKER", worker_, "A program linked to Lockstep::main")->required();
    add_filter_flag(app, selection_);
    outputs.add_reports_to(app);
  }

  CommandResult run() override {
    Resources resources =
        resolve({{"the worker", worker_, {}, {}, {}}, {.resources_only = true}}).resources;
    keep_selected_kernels(resources.kernels, worker_, selection_);
    return {{std::move(resources)}};
  }

 private:
  std::string worker_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Subcommand> resources_command(CLI::App& app) {
  return std::make_unique<ResourcesCommand>(app);
}

}  // namespace lockstep::commands
