#pragma once

#include <string_view>
#include <vector>

/// Tells secrets by their looks.
namespace lockstep {

/// `maybe` is for words such as KEY and PASS, which ordinary settings have too.
enum class Secrecy { none, maybe, surely };

Secrecy secrecy_of_name(std::string_view name);

/// Gives the parts of `text` that look like secrets, in order, at any depth of quotes.
std::vector<std::string_view> secret_spans(std::string_view text);

}  // namespace lockstep
