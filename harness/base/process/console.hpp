#pragma once

#include <cstdio>
#include <string>

namespace lockstep {

/// The text less the known secrets, with control characters spelt out, as \x1b. Only the codes of
/// Terminal::paint stay, if there is `color`.
std::string printable(const std::string& text, bool color = false);

/// The one way to standard output and error. False if it could not be written.
bool print_to(std::FILE* stream, const std::string& text);

}  // namespace lockstep
