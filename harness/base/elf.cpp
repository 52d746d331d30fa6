#include "base/elf.hpp"

#include <link.h>

#include <cstring>
#include <fstream>

namespace lockstep {
namespace {

using Section = ElfW(Shdr);

class ElfFile {
 public:
  explicit ElfFile(const fs::path& path) {
    std::error_code unreadable;
    size_ = fs::file_size(path, unreadable);
    if (!unreadable) stream_.open(path, std::ios::binary);
  }

  std::optional<Section> find(std::string_view name) {
    const auto header = read<ElfW(Ehdr)>(0);
    if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shentsize != sizeof(Section)) {
      return std::nullopt;
    }
    const auto section = [&](std::size_t index) {
      return read<Section>(header->e_shoff + index * sizeof(Section));
    };
    // With 65,280 sections or more, as templates can give, the first one holds these two numbers.
    const Section first = section(0).value_or(Section{});
    const std::size_t count = header->e_shnum == 0 ? first.sh_size : header->e_shnum;
    const auto names_section =
        section(header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx);
    const std::string names = names_section ? content(*names_section).value_or("") : "";
    for (std::size_t index = 0; index < count; ++index) {
      const auto each = section(index);
      if (!each) break;
      if (each->sh_name < names.size() && names.c_str() + each->sh_name == name) return each;
    }
    return std::nullopt;
  }

  std::optional<std::string> content(const Section& section) {
    return bytes(section.sh_offset, section.sh_size);
  }

 private:
  std::optional<std::string> bytes(std::size_t offset, std::size_t count) {
    if (!stream_.is_open() || offset > size_ || count > size_ - offset) return std::nullopt;
    std::string text(count, '\0');
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(text.data(), static_cast<std::streamsize>(count))) return std::nullopt;
    return text;
  }

  template <class T>
  std::optional<T> read(std::size_t offset) {
    const auto raw = bytes(offset, sizeof(T));
    if (!raw) return std::nullopt;
    T value{};
    std::memcpy(&value, raw->data(), sizeof value);
    return value;
  }

  std::ifstream stream_;
  std::size_t size_ = 0;
};

}  // namespace

std::optional<std::string> read_elf_section(const fs::path& file, std::string_view name) {
  ElfFile elf(file);
  const auto section = elf.find(name);
  return section ? elf.content(*section) : std::nullopt;
}

bool is_elf(const fs::path& file) {
  std::string start(SELFMAG, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), SELFMAG);
  return start == ELFMAG;
}

bool has_elf_section(const fs::path& file, std::string_view name) {
  return ElfFile(file).find(name).has_value();
}

bool has_cuda_code(const fs::path& file) {
  return has_elf_section(file, ".nvFatBinSegment");
}

}  // namespace lockstep
