#include "tersoff/potential.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <sstream>
#include <stdexcept>

#include "base/plain_text.hpp"

namespace lockstep::kernels::tersoff {
namespace {

struct Column {
  const char* name;
  double Parameters::*member;
  bool may_be_negative = false;
};

constexpr std::array<Column, 14> columns = {{{"m", &Parameters::m},
                                             {"gamma", &Parameters::gamma},
                                             {"lambda3", &Parameters::lambda3, true},
                                             {"c", &Parameters::c},
                                             {"d", &Parameters::d},
                                             {"costheta0", &Parameters::cos_theta0, true},
                                             {"n", &Parameters::n},
                                             {"beta", &Parameters::beta},
                                             {"lambda2", &Parameters::lambda2},
                                             {"B", &Parameters::B},
                                             {"R", &Parameters::R},
                                             {"D", &Parameters::D},
                                             {"lambda1", &Parameters::lambda1},
                                             {"A", &Parameters::A}}};

using Triple = std::array<std::string, 3>;

std::string to_string(const Triple& triple) {
  return triple[0] + " " + triple[1] + " " + triple[2];
}

/// The words of a file, without its comments. An entry may span lines.
class Words {
 public:
  Words(const std::string& plain, std::string file_name) : file_name_(std::move(file_name)) {
    std::istringstream text(within_fences(plain));
    int number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      const std::size_t comment = line.find('#');
      if (words_.empty() && comment != std::string::npos) check_units(number, line.substr(comment));
      std::istringstream content(line.substr(0, comment));
      for (std::string word; content >> word;) words_.emplace_back(word, number);
    }
  }

  bool done() const { return next_ == words_.size(); }

  const std::string& take(const std::string& expected) {
    if (done()) fail("the file ends where " + expected + " should follow");
    return words_[next_++].first;
  }

  /// Blames the word last taken.
  [[noreturn]] void fail(const std::string& cause) const { fail(words_[next_ - 1].second, cause); }

 private:
  [[noreturn]] void fail(int line, const std::string& cause) const {
    throw fault_at(file_name_, static_cast<std::size_t>(line), cause);
  }

  void check_units(int line, const std::string& comment) const {
    const std::size_t tag = comment.find("UNITS:");
    std::string units;
    if (tag != std::string::npos && std::istringstream(comment.substr(tag + 6)) >> units &&
        units != "metal") {
      fail(line, "the file is in '" + units + "' units; only metal units (eV, Angstrom) are read");
    }
  }

  std::string file_name_;
  std::vector<std::pair<std::string, int>> words_;
  std::size_t next_ = 0;
};

Triple read_triple(Words& words) {
  Triple triple;
  for (std::string& element : triple) {
    element = words.take("an element's name");
    if (std::isalpha(static_cast<unsigned char>(element[0])) == 0) {
      words.fail(
          "expected an element's name, found '" + element +
          "'. An entry is 3 names and 14 numbers; tersoff/mod and tersoff/zbl files have more");
    }
  }
  return triple;
}

Parameters read_parameters(Words& words, const Triple& triple) {
  Parameters entry{};
  for (const Column& column : columns) {
    const std::string what = std::string(column.name) + " of " + to_string(triple);
    const std::string& word = words.take(what);
    std::istringstream text(word);
    double& value = entry.*column.member;
    if (!(text >> value) || !text.eof()) {
      words.fail(std::string(what).append(" must be a number such as 1.5, not '" + word + "'"));
    }
    if (value < 0 && !column.may_be_negative) words.fail(what + " must not be negative");
  }
  const auto require = [&](bool holds, const std::string& rule) {
    if (!holds) words.fail("in " + to_string(triple) + ", " + rule);
  };
  require(entry.m == 1 || entry.m == 3, "m must be 1 or 3");
  require(entry.D <= entry.R, "D must not exceed R");
  require(entry.d > 0 || entry.R == 0, "d must be positive");
  require(entry.n > 0 || entry.beta == 0 || triple[1] != triple[2], "n must be positive");
  return entry;
}

}  // namespace

double Potential::cutoff() const {
  double longest = 0;
  for (const Parameters& each : entries) longest = std::max(longest, each.R + each.D);
  return longest;
}

Potential silicon() {
  return {{"Si"},
          {{3, 1, 1.3258, 4.8381, 2.0417, 0, 22.956, 0.33675, 1.3258, 95.373, 3.0, 0.2, 3.2394,
            3264.7}}};
}

Potential parse_potential(const std::string& text, const std::string& file_name,
                          std::vector<std::string> elements) {
  Words words(plain_text(text, file_name), file_name);
  const bool take_all = elements.empty();
  std::map<Triple, Parameters> found;
  while (!words.done()) {
    const Triple triple = read_triple(words);
    if (found.count(triple) > 0) words.fail("a second entry for " + to_string(triple));
    found[triple] = read_parameters(words, triple);
    if (take_all && std::find(elements.begin(), elements.end(), triple[0]) == elements.end()) {
      elements.push_back(triple[0]);
    }
  }
  if (found.empty()) throw std::runtime_error(file_name + ": the file has no entries");

  Potential potential{elements, {}};
  for (const std::string& i : elements) {
    for (const std::string& j : elements) {
      for (const std::string& k : elements) {
        const auto entry = found.find({i, j, k});
        if (entry == found.end()) {
          throw std::runtime_error(
              file_name + ": no entry for " + to_string({i, j, k}) +
              ". Each triple needs one; choose fewer with LOCKSTEP_TERSOFF_ELEMENTS");
        }
        potential.entries.push_back(entry->second);
      }
    }
  }
  return potential;
}

Potential read_potential(const std::string& path, std::vector<std::string> elements) {
  constexpr std::size_t most_mebibytes = 16;
  return parse_potential(read_plain_text(path, most_mebibytes), path, std::move(elements));
}

}  // namespace lockstep::kernels::tersoff
