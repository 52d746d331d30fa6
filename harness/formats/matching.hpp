#pragma once

#include <re2/re2.h>

#include <string_view>

namespace lockstep::readers {

/// Whether the pattern matches all of the text. Its groups go into the strings.
template <class... Groups>
bool matches(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::FullMatch({text.data(), text.size()}, pattern, groups...);
}

}  // namespace lockstep::readers
