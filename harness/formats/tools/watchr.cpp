// This file reads Watchr's XML, as Teuchos::StackedTimer writes it.

#include <algorithm>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"
#include "formats/units.hpp"
#include "model/dates.hpp"

namespace lockstep::readers {
namespace {

class WatchrReader {
 public:
  WatchrReader(std::string_view xml, std::size_t first_line, RunBuilder& builder)
      : xml_(xml), line_(first_line), builder_(builder) {}

  void read() {
    builder_.saw_format("Watchr");
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_buffer(
            xml_.data(), xml_.size(), pugi::parse_default, pugi::encoding_utf8);
        !parsed) {
      builder_.refuse(line_at(parsed.offset),
                      std::string("the XML is cut off, or damaged: ") + parsed.description());
    }
    const pugi::xml_node report = document.child("performance-report");
    const std::string unit_name = report.attribute("time-units").as_string("seconds");
    const std::optional<Unit> unit = unit_for(unit_name);
    if (!unit || unit->more_is_better)
      builder_.refuse(line_, excerpt(unit_name) + " is no unit of time");
    scale_ = unit->scale;
    RunMetadata metadata{find_time(report.attribute("date").value())};
    metadata.commit = report.find_child_by_attribute("metadata", "key", "Trilinos Version")
                          .attribute("value")
                          .value();
    builder_.begin_occasion(std::move(metadata));
    add_timings(report, "", 0);
    profile_.close(builder_);
  }

 private:
  /// The offsets must come in rising order.
  std::size_t line_at(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp(static_cast<std::size_t>(offset), counted_, xml_.size());
    line_ +=
        static_cast<std::size_t>(std::ranges::count(xml_.substr(counted_, end - counted_), '\n'));
    counted_ = end;
    return line_;
  }

  void add_timings(const pugi::xml_node& parent, const std::string& path, int depth) {
    constexpr int deepest = 64;
    for (const pugi::xml_node& timing : parent.children("timing")) {
      const std::size_t line = line_at(timing.offset_debug());
      std::string_view own = timing.attribute("name").value();
      if (own.starts_with(": ")) own.remove_prefix(2);  // The build's name was empty.
      if (own == "Remainder") continue;
      const std::string name = path + std::string(own);
      const std::optional<Printed> figure = to_number(trimmed(timing.attribute("value").value()));
      if (!figure)
        builder_.refuse(line, "the value of the timing " + excerpt(name) + " is not a number");
      if (depth == deepest) builder_.refuse(line, "the timings are nested over 64 deep");
      const bool is_only_root = depth == 0 && timing.previous_sibling("timing").empty() &&
                                timing.next_sibling("timing").empty();
      if (is_only_root) {
        profile_.add_total(line, "timer/" + name, {figure->value * scale_});
      } else {
        profile_.add(line, "timer", name, {figure->value * scale_});
      }
      add_timings(timing, name + "/", depth + 1);
    }
  }

  std::string_view xml_;
  std::size_t line_;
  std::size_t counted_ = 0;
  RunBuilder& builder_;
  double scale_ = 1;
  ProfileTable profile_;
};

}  // namespace

void read_watchr(std::string_view log, RunBuilder& builder) {
  constexpr std::string_view closing = "</performance-report>";
  std::size_t line = 1;
  for (std::size_t start = log.find("<performance-report"); start < log.size();
       start = log.find("<performance-report", 1)) {
    line += static_cast<std::size_t>(std::ranges::count(log.substr(0, start), '\n'));
    log.remove_prefix(start);
    std::string xml;
    std::size_t lines = 1;
    for (Lines each(log.substr(0, std::min(log.find(closing), log.size()) + closing.size()));
         each.next(); lines = each.number()) {
      xml.append(each.number() - lines, '\n').append(each.text());
    }
    WatchrReader(xml, line, builder).read();
  }
}

}  // namespace lockstep::readers
