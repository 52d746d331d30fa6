#include "gpu/amd.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <string_view>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep::resources {
namespace {

constexpr int simds_a_unit = 4;
constexpr int wave_size = 64;

int divide_up(int count, int each) {
  return (count + each - 1) / each;
}

int waves_by_scalar_registers(int registers) {
  if (registers <= 80) return 10;
  if (registers <= 88) return 9;
  return registers <= 100 ? 8 : 7;
}

int waves_by_lds(const AmdSimd& simd, const AmdKernel& kernel) {
  constexpr int barriers = 16;  // A block of several waves takes one.
  int most = 1;
  for (int waves = 1; waves <= divide_up(kernel.largest_block, wave_size); ++waves) {
    int blocks =
        std::min(simd.waves * simds_a_unit / waves, simd.lds_bytes / std::max(kernel.lds_bytes, 1));
    if (waves > 1) blocks = std::min(blocks, barriers);
    most = std::max(most, divide_up(blocks * waves, simds_a_unit));
  }
  return most;
}

constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";

/// Reads on through some bytes, and throws std::out_of_range at their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_ = rest_.substr(size);
    return taken;
  }

  template <class CaptureRecord>
  CaptureRecord take() {
    CaptureRecord record{};
    const std::string_view bytes = take(sizeof record);
    std::memcpy(&record, bytes.data(), bytes.size());
    return record;
  }

 private:
  std::string_view rest_;
};

/// Gives the MessagePack note NT_AMDGPU_METADATA.
nlohmann::json metadata_of(const std::vector<ElfSection>& sections) {
  constexpr unsigned metadata_note = 32;
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (const ElfSection& section : sections) {
    if (section.header.sh_type != SHT_NOTE) continue;
    for (ByteReader notes(section.content); !notes.at_end();) {
      const auto note = notes.take<ElfW(Nhdr)>();
      const std::string_view owner = notes.take(padded(note.n_namesz));
      const std::string_view content = notes.take(padded(note.n_descsz)).substr(0, note.n_descsz);
      if (note.n_type == metadata_note && owner.starts_with("AMDGPU")) {
        return nlohmann::json::from_msgpack(content);
      }
    }
  }
  throw std::out_of_range("no metadata");
}

/// Gives a digest of each function's instructions, by its symbol.
std::map<std::string, std::string> digests_of_functions(const std::vector<ElfSection>& sections) {
  std::map<std::string, std::string> digests;
  for (const auto& [name, entry] : elf_symbols(sections, SHT_DYNSYM)) {
    if (ELF64_ST_TYPE(entry.st_info) != STT_FUNC) continue;
    const ElfSection& text = sections.at(entry.st_shndx);
    digests.emplace(
        name, digest(text.content.substr(entry.st_value - text.header.sh_addr, entry.st_size)));
  }
  return digests;
}

void add_code_object(AmdCode& code, std::string_view target, std::string_view image, int source) {
  const std::string_view processor = target.substr(target.rfind("gfx"));
  const std::vector<ElfSection> sections = elf_sections(image);
  const nlohmann::json metadata = metadata_of(sections);
  std::map<std::string, std::string> digests = digests_of_functions(sections);
  for (const nlohmann::json& kernel : metadata.at("amdhsa.kernels")) {
    code.kernels.push_back(
        {kernel.at(".name"), std::string(processor.substr(0, processor.find(':'))), source,
         kernel.at(".vgpr_count"), kernel.value(".agpr_count", 0), kernel.at(".sgpr_count"),
         kernel.value(".vgpr_spill_count", 0), kernel.value(".sgpr_spill_count", 0),
         kernel.at(".private_segment_fixed_size"), kernel.at(".group_segment_fixed_size"),
         kernel.at(".max_flat_workgroup_size"), digests[kernel.at(".name")]});
  }
  for (const ElfSection& section : sections) {
    if (section.name != ".comment") continue;
    for (const std::string& comment : split(section.content, '\0')) {
      if (!comment.starts_with("Linker")) code.compilers.insert(comment);
    }
  }
}

/// Returns the size of the bundle that `bytes` start with.
std::size_t add_bundle(AmdCode& code, std::string_view bytes, int source) {
  ByteReader header(bytes.substr(bundle_magic.size()));
  std::size_t end = bundle_magic.size() + sizeof(std::uint64_t);
  for (auto left = header.take<std::uint64_t>(); left > 0; --left) {
    const auto offset = header.take<std::uint64_t>();
    const auto size = header.take<std::uint64_t>();
    const std::string_view target = header.take(header.take<std::uint64_t>());
    const std::string_view image = ByteReader(bytes.substr(offset)).take(size);
    end = std::max(end, offset + size);
    if (!target.starts_with("host") && size > 0) add_code_object(code, target, image, source);
  }
  return end;
}

[[noreturn]] void fail_as_unreadable(const fs::path& file) {
  throw Error(
      ExitCode::failed, file.string() + " has AMD code that cannot be read",
      "It is damaged, or not compiled for a GPU by name. Build it with --offload-arch=gfx...");
}

}  // namespace

std::optional<AmdSimd> simd_of(const std::string& arch) {
  constexpr int kibibyte = 1024;
  if (arch == "gfx900" || arch == "gfx906" || arch == "gfx908")
    return {{10, 256, 4, false, 64 * kibibyte}};
  if (arch == "gfx90a" || arch.starts_with("gfx94")) return {{8, 512, 8, true, 64 * kibibyte}};
  if (arch == "gfx950") return {{8, 512, 8, true, 160 * kibibyte}};
  return std::nullopt;
}

int amd_register_cap(const AmdSimd& simd, int threads, int waves) {
  // The compiler ignores a number of waves that no SIMD can hold.
  const int least =
      std::max({1, divide_up(threads, wave_size * simds_a_unit), waves > simd.waves ? 1 : waves});
  return simd.registers / least / simd.granule * simd.granule;
}

Occupancy amd_occupancy(const AmdSimd& simd, const AmdKernel& kernel) {
  int waves = simd.waves;
  std::string limited_by = "waves";
  const auto limit_to = [&](int allowed, const char* cause) {
    if (allowed >= waves) return;
    waves = allowed;
    limited_by = cause;
  };
  limit_to(simd.registers / simd.granule / divide_up(std::max(kernel.vgprs, 1), simd.granule),
           "registers");
  limit_to(waves_by_scalar_registers(kernel.sgprs), "scalar registers");
  limit_to(waves_by_lds(simd, kernel), "LDS");
  return {static_cast<double>(waves) / simd.waves, limited_by};
}

AmdCode read_amd_code(const fs::path& file) {
  const std::string section = read_elf_section(file, ".hip_fatbin").value_or("");
  AmdCode code;
  try {
    int source = 0;
    // The linker pads each source's bundle with zeros.
    for (std::size_t at = section.find_first_not_of('\0'); at != std::string::npos; ++source) {
      const std::string_view rest = std::string_view(section).substr(at);
      if (rest.starts_with("CCOB")) {
        throw Error(ExitCode::failed, file.string() + " has compressed AMD code",
                    "Build it without --offload-compress.");
      }
      if (!rest.starts_with(bundle_magic)) throw std::out_of_range("no bundle");
      at = section.find_first_not_of('\0', at + add_bundle(code, rest, source));
    }
    return code;
  } catch (const std::out_of_range&) {
    fail_as_unreadable(file);
  } catch (const nlohmann::json::exception&) {
    fail_as_unreadable(file);
  }
}

}  // namespace lockstep::resources
