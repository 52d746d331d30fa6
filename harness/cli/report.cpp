#include <memory>
#include <string>
#include <utility>

#include "base/plain_text.hpp"
#include "cli/command.hpp"
#include "report/report.hpp"

namespace lockstep::commands {
namespace {

class ReportCommand : public Subcommand {
 public:
  explicit ReportCommand(CLI::App& app) {
    app.add_option("ANSWER", file_, "A file that --json wrote")->required();
    outputs.add_reports_to(app);
    outputs.markdown_by_default = true;
    app.remove_option(app.get_option("--json"));
  }

  CommandResult run() override {
    constexpr std::size_t largest_answer_mebibytes = 1024;
    Answer answer = read_saved_answer(read_plain_text(file_, largest_answer_mebibytes), file_);
    return {std::move(answer), ExitCode::pass, "", false};
  }

 private:
  std::string file_;
};

}  // namespace

std::unique_ptr<Subcommand> report_command(CLI::App& app) {
  return std::make_unique<ReportCommand>(app);
}

}  // namespace lockstep::commands
