#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::report {

/// This is HTML or XML. Any string that is put into it is escaped; only `trusted` makes markup of
/// one.
class Markup {
 public:
  Markup() = default;
  Markup(const std::string& text);  // NOLINT(*-explicit-*): text must be the easy thing to write.
  Markup(const char* text) : Markup(std::string(text)) {}  // NOLINT(*-explicit-*)

  static Markup trusted(std::string source);

  Markup& operator+=(const Markup& more) {
    source_ += more.source_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return std::move(first += second); }

  const std::string& source() const { return source_; }
  bool empty() const { return source_.empty(); }

 private:
  std::string source_;
};

using Attributes = std::vector<std::pair<const char*, std::string>>;

Markup element(const char* tag, const Attributes& attributes, const Markup& content = {});

inline Markup tag(const char* name, const Markup& content) {
  return element(name, {}, content);
}

inline Markup styled(const char* name, const std::string& classes, const Markup& content) {
  return element(name, {{"class", classes}}, content);
}

}  // namespace lockstep::report
