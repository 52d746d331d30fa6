#include "build/relink.hpp"

#include <fmt/format.h>

#include <re2/re2.h>
#include <algorithm>
#include <array>

#include <random>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "build/code_alignment.hpp"
#include "build/pad_object.hpp"
#include "model/samples.hpp"

namespace lockstep {
namespace {

bool is_link_input(const std::string& word, const std::string& before) {
  if (before == "-o" || before == "-Xlinker" || before == "-Xcompiler") return false;
  return word.starts_with("-l") ||
         (!word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a")));
}

/// The same for every side, so that two builds of one source get the same layouts.
std::size_t pad_bytes(std::size_t layout, std::mt19937& random) {
  constexpr std::size_t line = 64;
  constexpr std::size_t max_lines = 64;
  return line * (1 + random() % max_lines) +
         line / placements_a_cycle * (layout % placements_a_cycle);
}

}  // namespace

LinkCommand with_movable_code(LinkCommand link, const fs::path& scratch) {
  for (std::size_t i = 1; i < link.words.size(); ++i) {
    if (!is_link_input(link.words[i], link.words[i - 1])) continue;
    const fs::path input = link.directory / link.words[i];
    const fs::path copy = scratch / digest(input.string()) / input.filename();
    if (!fs::exists(copy)) {
      std::string bytes = read_file(input).value_or("");
      if (!relax_code_alignment(bytes)) continue;
      fs::create_directories(copy.parent_path());
      write_file(copy, bytes);
    }
    link.words[i] = copy;
  }
  return link;
}

Command relink(const LinkCommand& link, const fs::path& output, std::optional<std::size_t> layout,
               const fs::path& scratch) {
  static const RE2 side_output("(--dependency-file|-Map)[=,][^,]*");
  const auto flag = std::ranges::find(link.words, "-o");
  const fs::path original = link.directory / *(flag + 1);
  const std::string stem = fmt::format("{}-{}", output.filename().string(), layout.value_or(0));
  std::mt19937 random(layout.value_or(0));

  Command command{{}, {}, link.directory};
  std::vector<std::string>& words = command.arguments;
  for (const std::string& word : link.words) {
    const std::string before = words.empty() ? "" : words.back();
    if (layout && is_link_input(word, before)) {
      words.push_back(scratch / fmt::format("{}-{}.o", stem, words.size()));
      write_file(words.back(), pad_object(original, pad_bytes(*layout, random), words.size()));
    }
    words.push_back(before == "-o" ? output.string() : word);
    RE2::GlobalReplace(&words.back(), side_output, "\\1=/dev/null");
  }
  // Debug information is most of a link's time and size. But mold would drop the symbols too, which
  // a profile needs.
  const auto names_mold = [](const std::string& word) {
    return word.starts_with('-') && word.ends_with("mold");
  };
  if (std::ranges::none_of(link.words, names_mold)) words.emplace_back("-Wl,-S");
  return command;
}

bool same_contents(const fs::path& first, const fs::path& second) {
  return std::ranges::all_of(std::array{".text", ".rodata", ".data"}, [&](const char* section) {
    return read_elf_section(first, section) == read_elf_section(second, section);
  });
}

}  // namespace lockstep
