#include "cli/commands.hpp"
#include "publish/publish.hpp"
#include "support/plain_text.hpp"

namespace lockstep::cli {

Answer report_command(const Context& context) {
  constexpr std::size_t largest_answer_mebibytes = 1024;
  const std::string& file = context.options.workers.front();
  Answer answer{ExitCode::pass, "", read_plain_text(file, largest_answer_mebibytes)};
  const std::string markdown = publish::reports_from(answer.json, file, {"markdown"}).front();
  if (Outputs(context.options).empty()) answer.text = markdown;
  answer.is_saved = true;
  return answer;
}

}  // namespace lockstep::cli
