#include "base/plain_text.hpp"
#include "commands/commands.hpp"
#include "report/outputs/publish.hpp"

namespace lockstep::cli {

CommandResult report_command(const Context& context) {
  constexpr std::size_t largest_answer_mebibytes = 1024;
  const std::string& file = context.options.workers.front();
  CommandResult answer{ExitCode::pass, "", read_plain_text(file, largest_answer_mebibytes)};
  const std::string markdown = publish::reports_from(answer.json, file, {"markdown"}).front();
  if (Outputs(context.options).empty()) answer.text = markdown;
  answer.is_saved = true;
  return answer;
}

}  // namespace lockstep::cli
