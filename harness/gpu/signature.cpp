#include "gpu/signature.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace lockstep::resources {
namespace {

/// Gives the place of the '>' that matches the '<' at `open`, or the end of the name if there is
/// none.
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

/// Gives a class that is neither Kokkos's nor the standard library's.
bool is_users(const std::string& type) {
  static const std::set<std::string> built_in = {"void",  "bool",  "char",     "short",
                                                 "int",   "long",  "unsigned", "true",
                                                 "false", "float", "double",   "signed"};
  const auto first = static_cast<unsigned char>(type.empty() ? '\0' : type.front());
  return (std::isalpha(first) != 0 || first == '_') && !type.ends_with('*') &&
         !is_part_of_kokkos(type) && !type.starts_with("std::") &&
         !built_in.contains(type.substr(0, type.find(' ')));
}

/// Kokkos's wrappers take the functor as their first argument.
std::string unwrap(const std::string& functor) {
  const TypeName type = parse_type(functor);
  if (!type.head.starts_with("Kokkos::Impl::") || type.arguments.empty()) return functor;
  const std::string inner = unwrap(type.arguments.front());
  const bool known_wrapper =
      type.head.contains("FunctorAdapter") || type.head.contains("::Combined");
  return known_wrapper || is_users(inner) ? inner : functor;
}

/// From the last two of a template's arguments, if they are numbers.
std::optional<LaunchBounds> bounds_in(const TypeName& type) {
  const auto is_number = [](const std::string& argument) {
    return !argument.empty() && std::isdigit(static_cast<unsigned char>(argument.front())) != 0;
  };
  const std::vector<std::string>& all = type.arguments;
  if (all.size() < 2 || !std::all_of(all.end() - 2, all.end(), is_number)) return std::nullopt;
  const LaunchBounds bounds{std::stoi(all.rbegin()[1]), std::stoi(all.back())};
  return bounds.threads == 0 ? std::nullopt : std::optional(bounds);
}

/// Gives the parameters of the function that holds the symbol's first lambda. Overloads differ in
/// nothing else.
std::string parameters_around_lambda(const std::string& symbol) {
  const std::size_t lambda = symbol.find("::{lambda");
  if (lambda == std::string::npos) return "";
  const std::size_t open = symbol.rfind('(', lambda);
  return open == std::string::npos ? "" : symbol.substr(open, lambda - open);
}

std::string mechanism_of(const std::string& entry_point) {
  if (entry_point.contains("constant_memory")) return "constant memory";
  return entry_point.contains("global_memory") ? "global memory" : "argument";
}

void add_policy(Signature& signature, const std::string& driver, const TypeName& policy) {
  std::string tag;
  std::string occupancy;
  for (const std::string& trait : policy.arguments) {
    const TypeName type = parse_type(trait);
    if (type.head == "Kokkos::LaunchBounds") signature.asked_bounds = bounds_in(type);
    if (type.head.ends_with("::DesiredOccupancy")) occupancy = "/occupancy";
    if (is_users(trait)) {  // A nested tag need not repeat its functor's name.
      const std::string own = shorten_views(trait);
      tag = "/tag:" +
            (own.starts_with(signature.name + "::") ? own.substr(signature.name.size() + 2) : own);
    }
  }

  std::string pattern;
  Launch launch = Launch::range_for;
  if (driver.contains("Reduce")) {
    pattern = "/reduce";
    launch = Launch::range_reduce;
  } else if (driver.contains("Scan")) {
    pattern = "/scan";
    launch = Launch::range_scan;
  }
  if (policy.head == "Kokkos::RangePolicy") signature.launch = launch;
  if (policy.head.contains("MDRange")) pattern += "/mdrange";
  if (policy.head.contains("Team")) pattern += "/team";

  const std::string bounds =
      signature.asked_bounds ? "/bounds:" + to_string(signature.asked_bounds) : "";
  signature.name += tag + pattern + bounds + occupancy;
  signature.has_policy = true;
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

Signature parse_signature(const std::string& symbol, const std::string& source) {
  std::string whole = tidy(symbol);
  if (whole.starts_with("void ")) whole.erase(0, whole.find(' ') + 1);
  const TypeName entry = parse_type(whole);
  const bool by_kokkos = is_part_of_kokkos(entry.head) && entry.head.contains("parallel_launch");
  const TypeName driver =
      by_kokkos && !entry.arguments.empty() ? parse_type(entry.arguments.front()) : TypeName();
  const auto policy = std::ranges::find_if(driver.arguments, [](const std::string& argument) {
    return is_part_of_kokkos(argument) && parse_type(argument).head.ends_with("Policy");
  });

  Signature signature;
  signature.mechanism = mechanism_of(entry.head);
  const std::string functor = driver.arguments.empty() ? whole : unwrap(driver.arguments.front());
  if (is_part_of_kokkos(functor)) {
    signature.name = parse_type(functor).head;  // Its dozens of instances count as one.
  } else {
    signature.name = shorten_views(functor);
    signature.identity = (symbol.contains("(anonymous namespace)") ? source + " " : "") +
                         (by_kokkos ? functor + parameters_around_lambda(symbol) : symbol);
  }
  if (policy != driver.arguments.end()) {
    add_policy(signature, driver.head, parse_type(*policy));
    signature.kokkos_bounds = bounds_in(entry);
  }
  return signature;
}

}  // namespace lockstep::resources
