#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

/// This is a sentence or two that a report adds to its figures.
struct Note {
  Note() = default;
  Note(std::string words) : text(std::move(words)) {}  // NOLINT(*-explicit-*): most are plain.

  std::string text;
  bool is_warning = false;
  bool disturbs_gpu = false;

  bool operator==(const Note&) const = default;
};

using Notes = std::vector<Note>;

inline Note warning(std::string text) {
  Note note(std::move(text));
  note.is_warning = true;
  return note;
}

inline constexpr std::string_view warning_mark = "Warning: ";

inline std::string to_string(const Note& note) {
  return std::string(note.is_warning ? warning_mark : "") + note.text;
}

/// Adds those that it does not have yet.
inline void add_notes(Notes& notes, const Notes& more) {
  for (const Note& note : more) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

}  // namespace lockstep
