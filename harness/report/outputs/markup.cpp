#include "report/outputs/markup.hpp"

#include "base/text.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::report {

Markup::Markup(const std::string& text) {
  for (const char c : exportable(text)) {
    if (std::string_view("<>&\"'").contains(c)) {
      source_ += "&#" + std::to_string(c) + ";";
    } else {  // XML has no way to write most control characters.
      source_ += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  if (!source_.contains("\xEF\xBF")) return;
  source_ = replace_all(replace_all(source_, "\xEF\xBF\xBE", " "), "\xEF\xBF\xBF", " ");
}

Markup Markup::trusted(std::string source) {
  Markup markup;
  markup.source_ = std::move(source);
  return markup;
}

Markup element(const char* tag, const Attributes& attributes, const Markup& content) {
  std::string source = std::string("<") + tag;
  for (const auto& [name, value] : attributes) {
    source.append(" ").append(name).append("=\"").append(Markup(value).source()).append("\"");
  }
  return Markup::trusted(source.append(">").append(content.source()).append("</").append(tag) +
                         ">");
}

}  // namespace lockstep::report
