#include "explain/code_change.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <iterator>
#include <set>
#include <span>

#include "base/process/pattern.hpp"

namespace lockstep::explain {
namespace {

using Test = std::function<bool(const std::string&)>;

/// Each matches an instruction's text, for x86-64 and for AArch64.
struct Patterns {
  Test vector = searcher_for(
      "",
      R"(^v?(add|sub|mul|div|sqrt|min|max|fn?m(add|sub)\d+)p[sd] |^v?p(add|sub|mul|madd|min|max)|^f?(add|sub|mul|div|ml[as]) v\d)");
  Test atomic = searcher_for(
      "",
      R"(^lock |^xchg.*\(|^(ld(a?x|add)|cas|swp)|^(call|bl) (__aarch64_|__atomic_|pthread_mutex_lock))");
  Test division = searcher_for("", R"(^(i?div[bwlq]?|v?div[sp][sd]|[fsu]div) )");
  Test stack = searcher_for("", R"(\(%rsp\)|\[sp|\[x29)");
  Test frame = searcher_for("", R"(-0x[0-9a-f]+\(%rbp\))");
  Test upkeep =
      searcher_for("", R"(^(v?mov|ret|push|pop|j|b|call|lea|cmp|test|endbr|ld|st|v?p?xor|vzero))");
};

const Patterns& patterns() {
  static const Patterns all;
  return all;
}

long hot_count(const Listing& listing, const Test& test) {
  return std::ranges::count_if(
      listing, [&](const Instruction& each) { return each.is_hot && test(each.text()); });
}

long stack_accesses(const Listing& listing) {
  const bool has_frame = std::ranges::contains(listing, "%rsp,%rbp", &Instruction::operands);
  return hot_count(listing, patterns().stack) +
         (has_frame ? hot_count(listing, patterns().frame) : 0);
}

/// Gives the place of the first instruction at or past an offset.
std::size_t index_at(const Listing& listing, std::uint64_t offset) {
  return static_cast<std::size_t>(
      std::ranges::lower_bound(listing, offset, {}, &Instruction::offset) - listing.begin());
}

/// Gives at most so many, around the hottest.
Listing hot_part(const Listing& listing) {
  constexpr std::ptrdiff_t most = 60;
  Listing hot;
  std::ranges::copy_if(listing, std::back_inserter(hot), &Instruction::is_hot);
  if (std::ssize(hot) <= most) return hot;
  const auto hottest = std::ranges::max_element(hot, {}, &Instruction::samples) - hot.begin();
  const auto first =
      hot.begin() + std::clamp(hottest - most / 2, std::ptrdiff_t{0}, std::ssize(hot) - most);
  return {first, first + most};
}

}  // namespace

bool are_identical(const Listing& a, const Listing& b) {
  return std::ranges::equal(a, b, [&](const Instruction& x, const Instruction& y) {
    return x.text() == y.text() &&
           index_at(a, x.target.value_or(0)) == index_at(b, y.target.value_or(0));
  });
}

void weigh(Listing& listing, const std::map<std::uint64_t, double>& samples) {
  constexpr double hot_share = 0.03;
  double total = 0;
  for (const auto& [offset, share] : samples) {
    // An interrupt is taken once the instruction that held it up is done.
    const std::size_t next = index_at(listing, offset);
    if (next < listing.size()) listing[next].samples += share;
    total += share;
  }
  std::set<std::size_t> starts = {listing.size()};
  for (std::size_t i = 0; i < listing.size(); ++i) {
    if (listing[i].target) starts.insert({i + 1, index_at(listing, *listing[i].target)});
    if (listing[i].mnemonic.starts_with("ret")) starts.insert(i + 1);
  }
  std::size_t begin = 0;
  for (const std::size_t end : starts) {
    const std::span block = std::span(listing).subspan(begin, end - begin);
    double own = 0;
    for (const Instruction& each : block) own += each.samples;
    for (Instruction& each : block) each.is_hot = own >= hot_share * total;
    begin = end;
  }
}

CodeChange compare_code(const Pair<Listing>& listings, std::size_t slower) {
  if (are_identical(listings[0], listings[1])) {
    return {
        "identical",
        std::format(
            "has identical code, so it is called {} often, is fed other data, or has only moved",
            slower == 1 ? "more" : "less")};
  }
  const Listing& slow = listings[slower];
  const Listing& fast = listings[1 - slower];
  const auto gains = [&](const Test& test) {
    return hot_count(slow, test) > hot_count(fast, test);
  };
  const auto either = [&](const char* kind, const char* loss, const char* gain) {
    return CodeChange{kind, slower == 1 ? loss : gain};
  };
  if (gains(patterns().atomic))
    return either("atomic", "has a new atomic operation or lock",
                  "has lost an atomic operation or lock");
  const long vectors = hot_count(fast, patterns().vector);
  const bool is_scalar = vectors > 3 * hot_count(slow, patterns().vector);
  if (gains(patterns().division) && (!is_scalar || hot_count(fast, patterns().division) == 0))
    return either("division", "has a new division", "has lost a division");
  if (is_scalar)
    return either("vectorization", "went from vector to scalar instructions",
                  "went from scalar to vector instructions");
  if (stack_accesses(slow) >= 3 + stack_accesses(fast) * 3 / 2) {
    return {"spills", std::format("spills {}: its accesses to the stack went from {} to {}",
                                  slower == 1 ? "more" : "less", stack_accesses(listings[0]),
                                  stack_accesses(listings[1]))};
  }
  for (const Instruction& each : slow) {
    if (each.is_hot && !each.callee.empty() && !calls(fast, each.callee))
      return {"code", (slower == 1 ? "now calls " : "no longer calls ") + each.callee};
  }
  const auto hot = [](const Listing& listing) {
    return std::ranges::count_if(listing, &Instruction::is_hot);
  };
  if (hot(listings[0]) == hot(listings[1])) return {"code", "has other machine code"};
  return {"code", std::format("has changed: its busy part went from {} to {} instructions",
                              hot(listings[0]), hot(listings[1]))};
}

bool calls(const Listing& listing, const std::string& function) {
  return std::ranges::contains(listing, function, &Instruction::callee);
}

bool holds_copy_of(const Listing& callee, const Listing& with, const Listing& without) {
  const auto uses = [](const Listing& listing, const std::string& mnemonic) {
    // Inlined code may have been vectorised, which changes only the last two letters.
    const std::string stem = mnemonic.ends_with("sd") || mnemonic.ends_with("ss")
                                 ? mnemonic.substr(0, mnemonic.size() - 2)
                                 : mnemonic;
    return std::ranges::count_if(
        listing, [&](const Instruction& each) { return each.mnemonic.starts_with(stem); });
  };
  int found = 0;
  int missing = 0;
  for (const Instruction& each : callee) {
    if (!each.is_hot || patterns().upkeep(each.text())) continue;
    ++(uses(with, each.mnemonic) > uses(without, each.mnemonic) ? found : missing);
  }
  return found > missing;
}

std::vector<CodeDifference::Line> side_by_side(const Pair<Listing>& listings) {
  const Listing before = hot_part(listings[0]);
  const Listing after = hot_part(listings[1]);
  // This is the longest common subsequence of the mnemonics, from each pair of places to the ends.
  std::vector common(before.size() + 1, std::vector<int>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;) {
      common[i][j] = before[i].mnemonic == after[j].mnemonic
                         ? common[i + 1][j + 1] + 1
                         : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<CodeDifference::Line> lines;
  for (std::size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    const bool has_both = i < before.size() && j < after.size();
    if (has_both && before[i].mnemonic == after[j].mnemonic) {
      lines.push_back({before[i++].text(), after[j++].text()});
    } else if (j == after.size() || (has_both && common[i + 1][j] >= common[i][j + 1])) {
      lines.push_back({before[i++].text(), ""});
    } else {
      lines.push_back({"", after[j++].text()});
    }
  }
  return lines;
}

}  // namespace lockstep::explain
