#include "binary/unnamed_data.hpp"

#include <algorithm>

namespace lockstep::binary {

std::optional<std::string_view> text_in(std::string_view bytes) {
  const auto* const end = std::ranges::find_if(bytes, [](unsigned char c) {
    constexpr unsigned char first_not_in_utf8 = 0xf5;  // Jump tables are full of those.
    if (c >= first_not_in_utf8) return true;
    return c < ' ' && c != '\n' && c != '\t' && c != '\r' && c != '\x1b';
  });
  if (end == bytes.end() || *end != '\0') return std::nullopt;
  return std::string_view(bytes.begin(), end);
}

UnnamedData::UnnamedData(const ElfFile& file, CodeReader& reader) : file_(file) {
  for (const Part& part : file.parts()) {
    if (!part.is_function) continue;
    const Code code = reader.code_in(part.range);
    for (const Reference& reference : code.references) {
      // In a program with fixed addresses, a constant must not cut a table short.
      const bool may_be_constant = reference.use == Reference::Use::number &&
                                   reference.target % sizeof(Address) != 0 &&
                                   !text_in(file.bytes_at(reference.target));
      if (reference.use != Reference::Use::jump && !may_be_constant) add(reference);
    }
  }
  for (const auto& [place, pointer] : file.pointers()) {
    if (pointer.type == 0) add({pointer.target});
    accessed_.push_back({place, place + sizeof(Address)});
  }
}

void UnnamedData::add(const Reference& reference) {
  all_.insert(reference.target);
  if (reference.width == 0 && reference.use != Reference::Use::offset) {
    taken_.insert(reference.target);
  } else {
    accessed_.push_back({reference.target, reference.target + reference.width});
  }
}

Address UnnamedData::next_in(const std::set<Address>& starts, Address address) const {
  Address end = range_of(*file_.section_at(address)).end;
  if (const auto part = file_.part_after(address); part != file_.parts().end())
    end = std::min(end, part->range.begin);
  const auto next = starts.upper_bound(address);
  return next == starts.end() ? end : std::min(end, *next);
}

Range UnnamedData::extent_from(Address address) const {
  constexpr std::size_t longer_than_a_number = 9;
  const std::optional<std::string_view> text = text_in(file_.bytes_at(address));
  // A constant that is loaded from within an array is no end of it.
  if (!text || file_.pointers().contains(address)) return {address, next_in(taken_, address)};
  // The linker lets one string be the end of another, so no reference cuts a string short.
  const Address last = address + text->size();
  const auto is_long = [&](std::optional<std::string_view> own) {
    return own && own->size() >= longer_than_a_number;
  };
  // A short one may be the start of a table, unless another string follows.
  const bool is_string = is_long(text) || is_long(text_in(file_.bytes_at(last + 1)));
  const Range whole{address, next_in(all_, last)};
  // mold gives the strings a section with no tables, and orders them by their hashes. Only a wide
  // one goes on there, and that ends in two zeros.
  const bool is_narrow = file_.section_at(address)->name.starts_with(".rodata.str") &&
                         !file_.bytes_in(whole).contains(std::string_view("\0\0", 2));
  return is_string || is_narrow ? Range{address, last + 1} : whole;
}

std::vector<Address> UnnamedData::jump_table(Address address, const Part& function) const {
  const bool is_absolute = file_.pointers().contains(address);
  const std::size_t width = is_absolute ? sizeof(Address) : sizeof(std::int32_t);
  const std::string_view bytes = file_.bytes_in({address, next_in(all_, address)});
  const std::string_view whole = function.symbol.substr(0, function.symbol.find(".cold"));
  std::vector<Address> places;
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    const Address place =
        is_absolute
            ? value_in<Address>(bytes, at)
            : address + static_cast<Address>(std::int64_t{value_in<std::int32_t>(bytes, at)});
    // A case that cannot be reached leads to the very end of the function.
    const Part* part = place == function.range.end ? &function : file_.part_at(place);
    if (part == nullptr || !part->is_function || !part->symbol.starts_with(whole)) break;
    places.push_back(place);
  }
  const std::string_view rest = bytes.substr(places.size() * width);
  return rest.find_first_not_of('\0') == std::string_view::npos ? places : std::vector<Address>();
}

bool UnnamedData::is_referred_to(const Part& part) const {
  const auto first = all_.lower_bound(part.range.begin);
  return first != all_.end() && part.range.contains(*first);
}

std::set<std::string_view> UnnamedData::leftovers() const {
  std::vector<Range> known = accessed_;
  for (const Part& part : file_.parts()) known.push_back(part.range);
  for (const Address address : taken_) {
    if (file_.section_at(address) != nullptr && file_.part_at(address) == nullptr)
      known.push_back(extent_from(address));
  }
  for (const ElfSection& section : file_.sections()) {
    const Range range = range_of(section);
    known.push_back(is_data(section) ? Range{range.end, range.end} : range);
    known.push_back({range.begin, range.begin});
  }
  std::ranges::sort(known, {}, &Range::begin);

  std::set<std::string_view> runs;
  Address reached = 0;
  for (const Range& range : known) {
    std::string_view gap = range.begin > reached ? file_.bytes_in({reached, range.begin}) : "";
    while (!gap.empty()) {
      const std::string_view run = gap.substr(0, gap.find('\0'));
      if (!run.empty()) runs.insert(run);
      gap.remove_prefix(std::min(gap.size(), run.size() + 1));
    }
    reached = std::max(reached, range.end);
  }
  return runs;
}

}  // namespace lockstep::binary
