#include "base/local_rank.hpp"

#include <vector>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view placeholder = "{local_rank";

/// Some text, or a placeholder with its choices, if it has any.
struct Piece {
  std::string text;
  bool varies = false;
  std::vector<std::string> choices{};
  bool is_rank_id = false;
};

std::vector<Piece> pieces_of(const std::string& value) {
  std::vector<Piece> pieces;
  std::size_t done = 0;
  for (std::size_t open = value.find(placeholder); open != std::string::npos;
       open = value.find(placeholder, done)) {
    if (open > done) pieces.push_back({value.substr(done, open - done)});
    const std::size_t rest = open + placeholder.size();
    const std::size_t close = value.find('}', rest);
    const std::string list = value.substr(rest, close - rest);
    const bool has_choices = list.starts_with(':') &&
                             (list + "|").find("||") == std::string::npos && list.size() > 1 &&
                             list[1] != '|';
    const bool is_rank_id =
        value.compare(open, rank_id_placeholder.size(), rank_id_placeholder) == 0;
    if (close == std::string::npos || !(list.empty() || has_choices || is_rank_id)) {
      throw Error(ExitCode::usage, "the value '" + value + "' has a malformed {local_rank}",
                  "Write {local_rank}, or choices such as {local_rank:mlx5_0:1|mlx5_3:1}.");
    }
    pieces.push_back({{}, true, split(has_choices ? list.substr(1) : "", '|'), is_rank_id});
    done = close + 1;
  }
  if (done < value.size() || pieces.empty()) pieces.push_back({value.substr(done)});
  return pieces;
}

std::string shell_word(const Piece& piece) {
  if (!piece.varies) return shell_quote(piece.text);
  if (piece.is_rank_id) return R"sh("$(uname -n)-$$")sh";
  if (piece.choices.empty()) return R"("$local_rank")";
  std::string words;
  for (const std::string& choice : piece.choices) words += " " + shell_quote(choice);
  return R"("$(set --)" + words + R"sh(; shift $((local_rank % $#)); printf %s "$1")")sh";
}

}  // namespace

bool depends_on_local_rank(const std::string& value) {
  return value.find(placeholder) != std::string::npos;
}

std::string value_for_local_rank(const std::string& value, int local_rank) {
  std::string text;
  for (const Piece& piece : pieces_of(value)) {
    if (!piece.varies) {
      text += piece.text;
    } else if (piece.choices.empty()) {
      text += std::to_string(local_rank);
    } else {
      text += piece.choices[static_cast<std::size_t>(local_rank) % piece.choices.size()];
    }
  }
  return text;
}

std::string local_rank_assignment() {
  std::vector<std::string> variables;
  for (const Launcher& launcher : launchers()) variables.push_back(launcher.local_rank);
  return "local_rank=" + first_set_of(variables, "-0");
}

std::string export_line(const std::string& name, const std::string& value) {
  std::string line = "export " + shell_quote(name) + "=";
  for (const Piece& piece : pieces_of(value)) line += shell_word(piece);
  return line;
}

}  // namespace lockstep
