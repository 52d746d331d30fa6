#pragma once

#include <optional>
#include <string>

#include "base/process/console.hpp"
#include "report/document.hpp"

/// There is one renderer for each output, in a file of its own. In all, names and settings stay
/// text.
namespace lockstep::report {

/// Gives the sections in their order, with the conclusion before any advice.
std::string to_terminal(const Sections& sections, std::optional<Verdict> verdict,
                        const std::string& conclusion, const Terminal& terminal);

/// Gives one page that needs nothing else.
std::string to_html(const Document& document);

/// It is short enough for a comment on a pull request.
std::string to_markdown(const Document& document);

std::string to_junit(const Document& document);

/// Lines for a test's output, which CTest passes on to CDash.
std::string to_cdash(const Document& document);

std::string to_csv(const Document& document);

/// Gives the new side, or the old, with each round as a repetition.
std::string to_benchmark_json(const Document& document);
std::string to_old_benchmark_json(const Document& document);

/// Gives the text less the known secrets, and in valid UTF-8. Every string passes through this
/// before it is cut or escaped for a file.
std::string exportable(const std::string& text);

/// Gives "measured" if it has none.
std::string verdict_word(const Document& document);

}  // namespace lockstep::report
