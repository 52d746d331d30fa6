#include "explain/function_change.hpp"

#include <algorithm>
#include <cstdint>
#include <format>

#include "side/kinds.hpp"

namespace lockstep::explain {
namespace {

using Code = decltype(Use::code)::value_type;

/// Chooses among the symbols that share a function's name. The result is null if it has no samples.
const Code* busiest_code(const Use& use) {
  const auto share = [](const Code& code) {
    double sum = 0;
    for (const auto& place : code.second) sum += place.second;
    return sum;
  };
  return use.code.empty() ? nullptr : &*std::ranges::max_element(use.code, {}, share);
}

}  // namespace

fs::path CodeReader::file_of(std::size_t side, const std::string& library) const {
  if (library.empty()) return pair_[side].executable;
  const Properties& paths = pair_[side].library_paths;
  const auto built = paths.find(fs::path(library).filename());  // The samples may be of a layout.
  return built == paths.end() ? library : built->second;
}

Pair<Listing> CodeReader::listings_of(const Part& part) const {
  Pair<Listing> listings;
  for (const std::size_t side : {0, 1}) {
    const Code* own = busiest_code(part.uses[side]);
    const Code* code = own == nullptr ? busiest_code(part.uses[1 - side]) : own;
    if (code == nullptr) continue;
    listings[side] = disassemble(file_of(side, code->first.first), code->first.second, deadline_);
    weigh(listings[side], own == nullptr ? Code::second_type() : own->second);
  }
  return listings;
}

std::string CodeReader::caller_of(const Part& part) const {
  const auto& callers = part.uses[slower_].callers;
  const auto& earlier = part.uses[1 - slower_].callers;
  const auto gain = [&](const auto& caller) {
    return caller.second - (earlier.contains(caller.first) ? earlier.at(caller.first) : 0);
  };
  return callers.empty() ? "" : std::ranges::max_element(callers, {}, gain)->first;
}

std::optional<std::pair<CodeChange, CodeDifference>> CodeReader::change_of_call(
    const Contributor& contributor, const Listing& callee) const {
  const Part& part = *contributor.lead;
  const std::string name = caller_of(part);
  if (name.empty() || part.uses[1 - slower_].callers.contains(name)) return std::nullopt;
  CodeChange change{"call",
                    (slower_ == 1 ? "is now called from " : "is no longer called from ") + name};
  const auto caller = std::ranges::find(breakdown_.parts, name,
                                        [](const Part& each) { return each.activity.name; });
  if (caller == breakdown_.parts.end()) return std::pair(change, CodeDifference());

  const Pair<Listing> listings = listings_of(*caller);
  const Listing& fast = listings[1 - slower_];
  if (calls(fast, part.activity.name.substr(0, part.activity.name.find(" in lib"))))
    return std::nullopt;
  const stats::Estimate moved = breakdown_.estimate(caller->added);
  const double callers_loss = (slower_ == 1 ? -1 : 1) * moved.center;
  const bool took_its_time =
      callers_loss >
      std::max(moved.margin(0.025), std::abs(breakdown_.estimate(part.added).center) / 4);
  if (took_its_time || holds_copy_of(callee, fast, listings[slower_])) {
    change = {"inlining",
              (slower_ == 1 ? "is no longer inlined into " : "is now inlined into ") + name};
  }
  return std::pair(change, CodeDifference{name, side_by_side(listings)});
}

std::optional<CodeChange> CodeReader::move_of(const Part& part) const {
  constexpr std::uint64_t cache_line = 64;
  const Code* code = busiest_code(part.uses[slower_]);
  if (driver_for({pair_})->abilities().moves_data || code == nullptr) return std::nullopt;
  Pair<std::uint64_t> places{};
  for (const std::size_t side : {0, 1}) {
    const Symbols symbols(file_of(side, code->first.first));
    const Symbol* symbol = symbols.named(code->first.second);
    if (symbol == nullptr) return std::nullopt;
    places[side] = symbol->address % cache_line;
  }
  if (places[0] == places[1]) return std::nullopt;
  for (const auto& [library, symbol] : part.uses[slower_].calling_code) {
    const Pair<Listing> callers = {disassemble(file_of(0, library), symbol, deadline_),
                                   disassemble(file_of(1, library), symbol, deadline_)};
    if (!are_identical(callers[0], callers[1])) return std::nullopt;
  }
  return CodeChange{"moved", std::format("has identical code, as have its callers, and has moved "
                                         "from byte {} to byte {} of a cache line",
                                         places[0], places[1])};
}

std::pair<CodeChange, CodeDifference> CodeReader::change_in(const Contributor& contributor) const {
  const Part& part = *contributor.lead;
  const Pair<Listing> listings = listings_of(part);
  if (auto change = change_of_call(contributor, listings[slower_])) return *change;
  if (listings[0].empty() || listings[1].empty()) return {{"function", ""}, {}};
  const CodeChange change = compare_code(listings, slower_);
  if (change.kind == "identical") return {move_of(part).value_or(change), {}};
  return {change, {part.activity.name, side_by_side(listings)}};
}

std::string CodeReader::line_of(const Part& part) const {
  const Code* code = busiest_code(part.uses[slower_]);
  if (code == nullptr || part.activity.kind != "function") return "";
  const auto hottest =
      std::ranges::max_element(code->second, {}, [](const auto& place) { return place.second; });
  // A sample falls just after the instruction that took the time.
  return source_line(file_of(slower_, code->first.first), code->first.second,
                     std::max<std::uint64_t>(hottest->first, 1) - 1, deadline_);
}

}  // namespace lockstep::explain
