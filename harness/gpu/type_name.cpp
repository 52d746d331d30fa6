#include "gpu/type_name.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace lockstep::resources {
namespace {

/// Of the '>' that matches the '<' at `open`; the end of the name if there is none.
std::size_t closing_bracket(const std::string& name, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < name.size(); ++at) {
    if (name[at] == '<') ++depth;
    if (name[at] == '>' && --depth == 0) return at;
  }
  return name.size();
}

std::string without_parentheses(const std::string& name) {
  std::string outside;
  int depth = 0;
  for (const char c : name) {
    if (c == '(') ++depth;
    if (depth == 0) outside += c;
    if (c == ')') --depth;
  }
  return outside;
}

}  // namespace

std::string tidy(std::string name) {
  // An operator's brackets would pass for a template's.
  for (const char* symbol : {"<=>", "<<", ">>", "<=", ">=", "->", "<", ">"}) {
    name = replace_all(name, std::string("operator") + symbol, "operator");
  }
  name = without_parentheses(replace_all(name, "(anonymous namespace)::", ""));
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> shortenings = {
      {{" const::", "::"},
       {"[abi:cxx11]", ""},
       {"__cxx11::", ""},
       {"{", ""},
       {"}", ""},
       {" >", ">"}}};
  for (const auto& [from, to] : shortenings) name = replace_all(name, from, to);
  return trim(name);
}

TypeName parse_type(const std::string& name) {
  const std::size_t open = name.find('<');
  TypeName type{name.substr(0, open), {}};
  if (open == std::string::npos) return type;
  const std::size_t close = closing_bracket(name, open);
  std::size_t begin = open + 1;
  for (std::size_t at = begin; at <= close; ++at) {
    if (at == close || name[at] == ',') {
      type.arguments.push_back(trim(name.substr(begin, at - begin)));
      begin = at + 1;
    } else if (name[at] == '<') {
      at = closing_bracket(name, at);
    }
  }
  return type;
}

std::string shorten_views(std::string name) {
  const std::string view = "Kokkos::View<";
  for (auto at = name.find(view); at != std::string::npos; at = name.find(view, at + 1)) {
    const std::size_t open = at + view.size() - 1;
    const std::vector<std::string> arguments = parse_type(name.substr(at)).arguments;
    if (arguments.empty()) break;
    name.replace(open + 1, closing_bracket(name, open) - open - 1, arguments.front());
  }
  return name;
}

}  // namespace lockstep::resources
