#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "results/headline.hpp"

namespace lockstep::publish {

using Json = nlohmann::json;

/// A field that is missing, or of another type, reads as empty. Old files lack the later ones.
const Json& field(const Json& object, const char* name);
const Json& list(const Json& object, const char* name);
std::string text(const Json& object, const char* name);
std::optional<double> number(const Json& object, const char* name);
std::vector<std::string> texts(const Json& object, const char* name);

/// A case of any kind of answer, with its figures as people want to see them.
struct Row {
  explicit Row(const Json& row);

  /// A slowdown or a failure that counts.
  bool fails() const { return gates && (verdict == "slower" || verdict == "failed"); }
  bool has_moved() const {
    return verdict == "slower" || verdict == "faster" || verdict == "failed";
  }

  const Json* json;
  std::string name;
  std::string verdict;  ///< For one side alone, its status.
  std::string basis;
  std::string reason;
  bool gates;
  std::string cell;  ///< "#2", in a matrix.
  std::string unit;
  std::optional<double> before;
  std::optional<double> after;
  std::optional<double> ratio;
  std::optional<double> low;
  std::optional<double> high;
};

/// What --json wrote. Every report is made from this alone.
class Saved {
 public:
  /// Throws unless it is one of Lockstep's answers.
  Saved(const std::string& json_text, const std::string& file_name);
  Saved(const Saved&) = delete;
  Saved& operator=(const Saved&) = delete;

  Json json;
  std::string kind;  ///< Its format, less "lockstep-".
  std::string verdict;
  Headline headline;
  std::vector<Row> rows;  ///< The worst first.

  /// It, or each cell of a matrix with its number: whatever may have curves, adapters and waivers.
  std::vector<std::pair<std::string, const Json*>> comparisons() const;

  std::vector<std::string> notes() const;

  /// Names and values of what ran: the versions that a bug report needs.
  std::vector<std::pair<std::string, std::string>> versions() const;
};

/// "#1" for index 0; empty for null.
std::string cell_label(const Json& index);

std::string figure_text(const std::optional<double>& figure);
std::string change_text(const std::optional<double>& ratio);
std::string interval_text(const Row& row);

}  // namespace lockstep::publish
