#include "report/outputs/formats.hpp"

#include "store/json.hpp"

namespace lockstep::report {

std::string exportable(const std::string& text) {
  return Json::parse(to_text(text, -1));
}

std::string verdict_word(const Document& document) {
  return std::string(document.verdict ? to_string(*document.verdict) : "measured");
}

}  // namespace lockstep::report
