#include "binary/image.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace lockstep::binary {
namespace {

/// Compilers fold an index such as a[i - 1] into the address, and point to the ends of arrays.
constexpr Address reach_of_an_offset = 64;

bool is_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
  });
}

/// The C library's start-up code compares two addresses of an empty table, which belong to no part.
bool is_about_clone_table(const Part& part) {
  return part.symbol == "register_tm_clones" || part.symbol == "deregister_tm_clones";
}

/// Zeros at the end may be padding, which depends on what follows.
std::string_view without_padding(std::string_view bytes) {
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

}  // namespace

/// Writes out one part, with a name or the content in place of each address.
class Image::Describer {
 public:
  explicit Describer(Image& image) : image_(image), file_(image.file_) {}

  void add(std::string_view field) {
    add(field.size());
    text_ += field;
  }

  void add(std::uint64_t number) { text_ += std::to_string(number) + ' '; }

  void add_function(const Part& function) {
    function_ = &function;
    Code code = image_.reader_.code_in(function.range);
    contents_.is_readable = code.is_whole;
    may_have_jump_table_ = code.has_indirect_jump;
    image_.instructions_[&function] = std::move(code.instructions);
    add(code.text);
    for (const Reference& reference : code.references) {
      add(reference.position);
      add_reference(reference);
    }
    const ExceptionTable* table = image_.reader_.exception_table_of(function.range.begin);
    if (table == nullptr) return;
    add(table->actions);
    for (const Address type : table->types) {
      if (type == 0) add("any");
      if (type != 0) add_reference({type, Reference::Use::load, sizeof(Address)});
    }
  }

  /// `is_exact` says that all of the range is known to belong to it.
  void add_data(Range range, bool is_exact) {
    std::string bytes(file_.bytes_in(range));
    const auto& pointers = file_.pointers();
    bool has_pointers = false;
    for (auto each = pointers.lower_bound(range.begin);
         each != pointers.end() && each->first < range.end; ++each) {
      const std::size_t offset = each->first - range.begin;
      if (offset < bytes.size())
        std::fill_n(&bytes[offset], std::min(sizeof(Address), bytes.size() - offset), '\0');
      add(offset);
      add_pointer(each->second);
      has_pointers = true;
    }
    const std::optional<std::string_view> text = text_in(bytes);
    const bool is_text = text && !has_pointers && *text == without_padding(bytes);
    const std::string masked = is_text ? image_.mask_(*text, function_ == nullptr) : "";
    if (is_text && is_identifier(*text)) contents_.symbols.emplace(*text);  // It may go to dlsym.
    if (is_text && masked != *text) {
      add("masked " + masked);
      return;
    }
    add(is_exact ? range.size() : 0);
    add(without_padding(bytes));
  }

  void add_reference(const Reference& reference) {
    const Address target = reference.target;
    const Part* part = file_.part_at(target);
    const ElfSection* section = file_.section_at(target);
    const bool is_in_code = section != nullptr && has_flag(*section, SHF_EXECINSTR);
    if (reference.width == 0 && !is_in_code) note_nearby(target);

    if (function_ != nullptr && target == function_->range.end && is_in_code && part == nullptr) {
      add_place(*function_, target);
    } else if (part != nullptr) {
      add_place(*part, target);
      if (reference.use == Reference::Use::store) contents_.stores.insert(part);
      if (reference.width == 0 && may_hold_state(*part)) contents_.exposed.insert(part);
      if (reference.use == Reference::Use::jump && part->is_function)
        contents_.callees.insert(part);
    } else if (section != nullptr && is_plt(*section)) {
      add_stub(target);
    } else if (section == nullptr || holds_variables(*section)) {
      add_place_between_parts(target);
    } else if (reference.width > 0) {
      add_unnamed({target, target + reference.width}, true);
    } else if (is_data(*section)) {
      add_unnamed_from(target);
    } else {
      add(section->name);
      add(target - section->header.sh_addr);
      // Code that has no symbol has no breakpoint either.
      if (is_in_code && reference.use != Reference::Use::number) contents_.is_readable = false;
    }
  }

  Contents finish() && {
    if (!contents_.is_readable && image_.digest_of_file_.empty())
      image_.digest_of_file_ = digest_of_file(file_.path());
    contents_.digest = contents_.is_readable ? digest(text_) : image_.digest_of_file_;
    return std::move(contents_);
  }

 private:
  /// An array is mostly an input that cases share, and a stream is the system's.
  bool may_hold_state(const Part& part) const {
    constexpr std::size_t largest_container = 256;
    const auto pointer = file_.pointers().find(part.range.begin);
    return part.is_variable && part.range.size() <= largest_container &&
           part.symbol != "__dso_handle" &&
           (pointer == file_.pointers().end() || pointer->second.type != R_X86_64_COPY);
  }

  void add_place(const Part& part, Address target) {
    add(&part == function_ ? "itself" : part.name);
    const bool is_entry = part.is_function && target == part.range.begin;
    if (!is_entry) contents_.needs.insert(&part);
    add(part.is_function && !is_entry ? image_.instructions_before(target, part)
                                      : target - part.range.begin);
  }

  /// Two variables with the same value are still two, so one that has no name goes by its place.
  void add_place_between_parts(Address target) {
    const auto next = file_.part_after(target);
    if (next == file_.parts().begin() || std::prev(next)->is_function) {
      add(target);
      return;
    }
    add_place(*std::prev(next), target);
    if (file_.section_at(target) != nullptr && target > std::prev(next)->range.end)
      add_unnamed(image_.unnamed_.extent_from(target), false);
  }

  void add_stub(Address stub) {
    for (const Reference& each : image_.reader_.code_in({stub, stub + longest_stub}).references) {
      if (each.use != Reference::Use::load) continue;
      add_reference(each);
      return;
    }
    contents_.is_readable = false;
  }

  void add_pointer(const Pointer& pointer) {
    if (pointer.type == 0) {
      add_reference({pointer.target, file_.fixed_addresses().size() > 0 ? Reference::Use::number
                                                                        : Reference::Use::address});
      return;
    }
    // A function's slot is of another type once any code takes its address.
    add(pointer.type == R_X86_64_JUMP_SLOT ? std::uint32_t{R_X86_64_GLOB_DAT} : pointer.type);
    add(file_.versioned(pointer.symbol));
    add(pointer.target);
    if (!pointer.symbol.empty()) contents_.symbols.emplace(pointer.symbol);
  }

  void add_unnamed_from(Address address) {
    const std::vector<Address> places = may_have_jump_table_
                                            ? image_.unnamed_.jump_table(address, *function_)
                                            : std::vector<Address>();
    for (const Address place : places)
      add_place(place == function_->range.end ? *function_ : *file_.part_at(place), place);
    if (places.empty()) add_unnamed(image_.unnamed_.extent_from(address), false);
  }

  void add_unnamed(Range range, bool is_exact) {
    // Unnamed data may point to itself, so what comes up again is given by its number.
    const auto [known, is_new] = seen_.try_emplace({range.begin, range.end}, seen_.size());
    add(known->second);
    if (is_new) add_data(range, is_exact);
  }

  void note_nearby(Address target) {
    for (auto part = file_.part_after(target + reach_of_an_offset);
         part != file_.parts().begin();) {
      --part;
      if (part->range.end + reach_of_an_offset < target) return;
      if (!part->is_function) contents_.nearby.insert(&*part);
    }
  }

  Image& image_;
  const ElfFile& file_;
  const Part* function_ = nullptr;
  bool may_have_jump_table_ = false;
  std::map<std::pair<Address, Address>, std::size_t> seen_;
  std::string text_;
  Contents contents_;
};

Image::Image(const fs::path& path, TextMask mask)
    : file_(path), mask_(std::move(mask)), reader_(file_), unnamed_(file_, reader_) {}

const Contents& Image::contents_of(const Part& part) {
  if (const auto known = contents_.find(&part); known != contents_.end()) return known->second;
  Describer describer(*this);
  if (!part.is_function) {
    describer.add_data(part.range, true);
  } else if (!is_about_clone_table(part)) {
    describer.add_function(part);
  }
  return contents_[&part] = std::move(describer).finish();
}

const Contents& Image::header() {
  if (header_) return *header_;
  Describer describer(*this);
  for (const std::string& library : file_.dynamic_strings(DT_NEEDED))
    describer.add(mask_(library, false));
  for (const std::int64_t tag : {DT_FLAGS, DT_FLAGS_1}) describer.add(file_.dynamic_value(tag));
  for (const Address code :
       {file_.entry(), file_.dynamic_value(DT_INIT), file_.dynamic_value(DT_FINI)}) {
    if (const Part* function = file_.part_at(code)) describer.add(function->name);
  }
  for (const ElfSection& section : file_.sections()) {
    const std::uint32_t type = section.header.sh_type;
    if (!has_flag(section, SHF_TLS) && section.name != ".interp" &&
        (type < SHT_INIT_ARRAY || type > SHT_PREINIT_ARRAY))
      continue;
    describer.add(section.name);
    describer.add_data(range_of(section), true);
  }
  return header_.emplace(std::move(describer).finish());
}

Parts Image::initialisers() const {
  Parts functions;
  for (const ElfSection& section : file_.sections()) {
    if (section.header.sh_type != SHT_INIT_ARRAY && section.header.sh_type != SHT_PREINIT_ARRAY)
      continue;
    const Range range = range_of(section);
    for (auto each = file_.pointers().lower_bound(range.begin);
         each != file_.pointers().lower_bound(range.end); ++each) {
      if (each->second.type == 0) functions.insert(file_.part_at(each->second.target));
    }
  }
  return functions;
}

Parts Image::run_by_loader() {
  Parts functions;
  std::vector<const Part*> open;
  for (const Address resolver : file_.resolvers()) open.push_back(file_.part_at(resolver));
  while (!open.empty()) {
    const Part* function = open.back();
    open.pop_back();
    if (function != nullptr && functions.insert(function).second)
      std::ranges::copy(contents_of(*function).callees, std::back_inserter(open));
  }
  return functions;
}

Parts Image::unreferenced_data() const {
  Parts parts;
  for (const Part& part : file_.parts()) {
    if (!part.is_function && !unnamed_.is_referred_to(part)) parts.insert(&part);
  }
  return parts;
}

const std::set<std::string>& Image::leftovers() {
  if (leftovers_) return *leftovers_;
  std::set<std::string> digests;
  for (const std::string_view run : unnamed_.leftovers()) digests.insert(digest(mask_(run, true)));
  return leftovers_.emplace(std::move(digests));
}

std::string Image::digest_of_all() {
  std::set<std::string> all = leftovers();
  for (const Part& part : file_.parts()) all.insert(part.name + " " + contents_of(part).digest);
  for (const auto& [symbol, address] : file_.exports()) {
    const Part* part = file_.part_at(address);
    all.insert(std::string(symbol) + " is " + (part == nullptr ? "" : part->name));
  }
  return digest(header().digest + join({all.begin(), all.end()}, "\n"));
}

std::size_t Image::instructions_before(Address address, const Part& function) {
  const auto [known, is_new] = instructions_.try_emplace(&function);
  if (is_new) known->second = reader_.code_in(function.range).instructions;
  return static_cast<std::size_t>(std::ranges::lower_bound(known->second, address) -
                                  known->second.begin());
}

}  // namespace lockstep::binary
