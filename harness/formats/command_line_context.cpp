#include "formats/command_line_context.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep::readers {
namespace {

std::string_view file_name_in(std::string_view word) {
  return word.substr(word.rfind('/') + 1);
}

bool is_assignment(std::string_view word) {
  const std::size_t equals = word.find('=');
  return equals > 0 && equals < word.size() && !is_digit(word[0]) &&
         std::ranges::all_of(word.substr(0, equals),
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

bool is_launcher(std::string_view word) {
  word = file_name_in(word);
  return word.starts_with("mpirun") || word.starts_with("mpiexec") ||
         is_among(word,
                  " srun jsrun lrun aprun ibrun prun prterun oshrun upcrun flux numactl taskset ");
}

/// Says where the shell takes over.
bool ends_command(std::string_view word) {
  return word.find_first_of("<>|;&#") == 0 || word.starts_with("2>") || word.starts_with("1>");
}

bool is_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !is_digit(word[1]);
}

/// "-N2" and "--nodes=2" bring their value along.
std::pair<std::string, std::vector<std::string>> split_flag(std::string_view word) {
  const bool is_short = !word.starts_with("--");
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  std::size_t end = std::min(word.find('='), word.size());
  if (is_short) end = std::min(end, word.find_first_of("0123456789"));
  if (end == word.size()) return {std::string(word), {}};
  return {std::string(word.substr(0, end)),
          {std::string(word.substr(word[end] == '=' ? end + 1 : end))}};
}

/// Gives what follows a key: at `end` of its own word, in the next words, or else as a count before
/// it.
std::vector<std::string> values_of_key(const Words& words, std::size_t i, std::size_t end,
                                       std::size_t most) {
  std::vector<std::string> values;
  const std::size_t start = end < words[i].size() && is_digit(words[i][end]) ? end : end + 1;
  if (start < words[i].size()) values.emplace_back(words[i].substr(start));
  for (std::size_t j = i + 1; j < words.size() && values.size() < most; ++j) {
    if (std::ranges::none_of(words[j], is_digit) || words[j].starts_with('-')) break;
    values.emplace_back(words[j]);
  }
  if (values.empty() && i > 0 && to_count(words[i - 1])) values.emplace_back(words[i - 1]);
  return values;
}

bool starts_command(std::string_view word) {
  return is_launcher(word) || is_assignment(word);
}

}  // namespace

void CommandLineContext::Launch::add(const std::string& key,
                                     const std::vector<std::string>& values) {
  constexpr std::size_t longest = 200;
  if (key.empty() && values.empty()) return;
  if (is_among(key, " output error job-name jobid output-filename ")) return;
  const std::string value = hide_secrets(key, join(values, "+"));
  const std::string text = key + (key.empty() || value.empty() ? "" : ":") + value;
  const bool is_place =
      is_among(lower_case(key), " host hosts hostfile machinefile nodelist node folder ") ||
      key == "H" || key == "w" ||
      (lower_case(key) == "nodes" && !values.empty() && !to_count(values[0]));
  std::vector<std::string>& list = is_place ? places : options;
  if (!std::ranges::contains(list, text)) list.push_back(text.substr(0, longest));
}

void CommandLineContext::take(const Words& words) {
  if (std::optional<Launch> command = command_in(words)) {
    command_ = std::move(*command);
    // Its own count of ranks outdates any other.
    if (!remark_in(words).options.empty()) remark_.options.clear();
  } else if (const auto setting = word_after(words, "export"); is_assignment(setting)) {
    const std::string name(setting.substr(0, setting.find('=')));
    exported_[name] = hide_secrets(name, std::string(setting.substr(name.size() + 1)));
  } else if (const auto name = word_after(words, "unset"); !name.empty()) {
    exported_.erase(std::string(name));
  } else if (words.size() > 1 && !is_digit(words[0][0]) && !words[0].starts_with('#')) {
    Launch remark = remark_in(words);
    if (!remark.options.empty() || !remark.places.empty()) remark_ = std::move(remark);
  }
}

void CommandLineContext::take_arguments(const Words& words) {
  if (std::optional<Launch> command = command_in(words)) arguments_ = std::move(*command);
}

void CommandLineContext::set(const std::string& key, std::string_view value) {
  constexpr std::size_t most = 32;
  if (!value.empty() && header_.size() < most) header_[key] = value.substr(0, 100);
}

std::string CommandLineContext::options() const {
  std::vector<std::string> all;
  const auto add = [&](const std::string& option) {
    if (!std::ranges::contains(all, option)) all.push_back(option);
  };
  for (const Launch* launch : {&command_, &remark_, &arguments_})
    std::ranges::for_each(launch->options, add);
  for (const auto* settings : {&exported_, &header_}) {
    for (const auto& [key, value] : *settings) add(std::string(key).append(":").append(value));
  }
  return join(all, "\n");
}

std::string CommandLineContext::place_of(const std::string& table) {
  std::vector<std::string> all;
  for (const Launch* launch : {&command_, &remark_, &arguments_}) all.append_range(launch->places);
  const std::string place = join(all, "/");
  return first_places_.try_emplace(table + options(), place).first->second == place ? "" : place;
}

std::optional<CommandLineContext::Launch> CommandLineContext::command_in(const Words& words) const {
  const auto program = std::ranges::find_if(
      words, [&](std::string_view word) { return is_program_(file_name_in(word)); });
  if (program == words.end()) return std::nullopt;
  Launch launch;
  std::string key;
  std::vector<std::string> values;
  const auto close = [&] { launch.add(std::exchange(key, ""), std::exchange(values, {})); };
  // What comes before is a prompt, or prose.
  auto word = std::find_if(words.begin(), program, starts_command);
  for (; word != words.end() && (word < program || !ends_command(*word)); ++word) {
    const bool is_value = !key.empty() && (word < program || values.empty());
    if (word == program) {
      close();

    } else if (is_flag(*word)) {
      close();
      std::tie(key, values) = split_flag(*word);
    } else if (is_assignment(*word)) {
      if (!values.empty()) close();
      key.clear();  // It is a flag such as -x or --env.
      const std::size_t equals = word->find('=');
      launch.add(std::string(word->substr(0, equals)), {std::string(word->substr(equals + 1))});
    } else if (word > program &&
               is_among(*word, " H D M MH MD ")) {  // This says where OSU's buffers are.
      if (key != "buffers") close();
      key = "buffers";
      values.emplace_back(*word);
    } else if (is_value || word < program) {
      values.emplace_back(key.empty() ? file_name_in(*word) : *word);
    }
  }
  close();
  if (const std::size_t slash = program->rfind('/'); slash < program->size())
    launch.add("folder", {std::string(program->substr(0, slash))});
  return launch;
}

CommandLineContext::Launch CommandLineContext::remark_in(const Words& words) {
  Launch launch;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t dashes = std::min(words[i].find_first_not_of('-'), words[i].size());
    const std::size_t end = std::min(
        words[i].find_first_of(dashes == 1 ? "=:0123456789" : "=:", dashes), words[i].size());
    const std::string key(words[i].substr(dashes, end - dashes));
    const bool is_word = key.size() > 2;
    if (!is_among(is_word ? lower_case(key) : key,
                  " n np N H w ppn npernode host hosts nodelist node nodes ranks ntasks tasks "
                  "procs processes ntasks-per-node map-by "))
      continue;
    if (dashes == 0 && !is_word && end == words[i].size()) continue;
    const std::vector<std::string> values = values_of_key(words, i, end, dashes > 0 ? 1 : 8);
    if (!values.empty()) launch.add(key, values);
  }
  return launch;
}

}  // namespace lockstep::readers
