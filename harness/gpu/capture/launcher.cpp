#include "gpu/capture/launcher.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "gpu/capture/ptxas.hpp"
#include "gpu/capture/scratch_folder.hpp"

namespace lockstep::capture {
namespace {

std::string value_of(const Words& command, std::string_view flag) {
  const auto found = std::ranges::find(command, flag);
  return command.end() - found > 1 ? *(found + 1) : "";
}

std::string demangle(std::string symbol, const ScratchFolder& scratch) {
  // In relocatable code, a static kernel is __nv_static_LENGTH_FILEID_SYMBOL.
  if (constexpr std::string_view prefix = "__nv_static_"; symbol.starts_with(prefix)) {
    std::size_t digits = 0;
    const std::size_t length = std::stoul(symbol.substr(prefix.size()), &digits);
    symbol.erase(0, prefix.size() + digits + 1 + length + 1);
  }
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (name) return name.get();
  // The C++ library gives up on symbols of over 1,024 characters.
  return trim(scratch.run({"c++filt", "--no-recurse-limit", symbol}, STDOUT_FILENO).output);
}

/// Reads it from the configuration header that the preprocessor really read, or 0 without Kokkos.
int kokkos_version(const ScratchFolder& scratch) {
  constexpr std::string_view header = "KokkosCore_config.h";
  constexpr std::string_view definition = "#define KOKKOS_VERSION ";
  for (const fs::path& file : scratch.files(".ii")) {
    const std::string text = read_file(file).value_or("");
    const std::size_t at = text.find(header);
    if (at == std::string::npos) continue;
    const std::size_t begin = text.rfind('"', at) + 1;
    const std::string config =
        read_file(text.substr(begin, at + header.size() - begin)).value_or("");
    const std::size_t version = config.find(definition);
    if (version != std::string::npos) return std::stoi(config.substr(version + definition.size()));
  }
  return 0;
}

/// Says whether a cubin is for an architecture such as sm_90. Its file's name does not always tell.
bool is_for(std::string_view cubin, const std::string& arch) {
  constexpr int first_with_second_byte = 8;  // CUDA 13 writes this version of the format.
  Elf64_Ehdr header{};
  cubin.copy(reinterpret_cast<char*>(&header), sizeof header);
  const int shift = header.e_ident[EI_ABIVERSION] >= first_with_second_byte ? 8 : 0;
  return (header.e_flags >> shift & 0xffU) == std::strtoul(&arch[arch.find('_') + 1], nullptr, 10);
}

/// A cubin has a section for each kernel's instructions, and one for the constants that they use.
std::string digest_of_code(const CompiledKernel& kernel, const std::vector<fs::path>& cubins) {
  std::string code;
  for (const fs::path& file : cubins) {
    const MappedFile cubin(file);
    if (!is_for(cubin.bytes(), kernel.arch)) continue;
    for (const ElfSection& section : elf_sections(cubin.bytes())) {
      if (section.name == ".text." + kernel.symbol ||
          section.name == ".nv.constant2." + kernel.symbol)
        code += section.content;
    }
  }
  return code.empty() ? "" : digest(code);
}

CaptureRecord record_of(const Words& command, const std::string& report,
                        const ScratchFolder& scratch, const Calculator& calculator) {
  const fs::path object = value_of(command, "-o");
  CaptureRecord record;
  record.source = object.stem();
  record.relocatable = has_elf_section(object, "__nv_relfatbin");
  try {
    std::vector<Ptx> sources;
    for (const fs::path& file : scratch.files(".ptx")) {
      sources.push_back(parse_ptx(read_file(file).value_or("")));
    }
    if (sources.empty())
      throw std::runtime_error(
          "it was not compiled by nvcc 11.5 or later, or it came from a compiler cache");
    record.toolkit = sources.front().toolkit;
    record.kokkos_version = kokkos_version(scratch);
    record.kernels = parse_ptxas_report(report, sources, record.relocatable);
    const std::vector<fs::path> cubins = scratch.files(".cubin");
    for (CompiledKernel& kernel : record.kernels) {
      kernel.code = digest_of_code(kernel, cubins);
      kernel.symbol = demangle(kernel.symbol, scratch);
      calculator(kernel);
    }
  } catch (const std::exception& error) {
    record.kernels.clear();
    record.fault = error.what();
  }
  return record;
}

int compile(const std::string& objcopy, const Words& command, const Calculator& calculator) {
  const ScratchFolder scratch;
  // Unlike arguments, this reaches nvcc unchanged through nvcc_wrapper and Kokkos's launcher.
  const std::string flags = environment_value("NVCC_APPEND_FLAGS") +
                            " -Xptxas=-v --keep --keep-dir=" + scratch.path().string();
  ::setenv("NVCC_APPEND_FLAGS", flags.c_str(), 1);

  const std::string object = value_of(command, "-o");
  ScratchFolder::Finished compiler = scratch.run(command, STDERR_FILENO);
  const bool may_be_cached = join(command, " ").find("ccache") != std::string::npos;
  if (may_be_cached && compiler.code == 0 && has_cuda_code(object) &&
      scratch.files(".ptx").empty()) {
    ::setenv("CCACHE_DISABLE", "1", 1);  // The object came from a cache, which keeps no PTX.
    compiler = scratch.run(command, STDERR_FILENO);
  }
  std::cerr << without_ptxas_report(compiler.output);
  if (compiler.code != 0 || !has_cuda_code(object)) return compiler.code;

  const fs::path file = scratch.path() / "record";
  write_file_atomically(file, encode(record_of(command, compiler.output, scratch, calculator)));
  const ScratchFolder::Finished added = scratch.run(
      {objcopy, "--add-section", std::string(section_name) + "=" + file.string(), object},
      STDERR_FILENO);
  std::cerr << added.output;
  return added.code;
}

}  // namespace

int launcher_main(int argc, char** argv, const Calculator& calculator) {
  if (argc < 3) {
    std::cerr << "Usage: lockstep-capture OBJCOPY COMPILER ARGUMENT...\n";
    return 2;
  }
  const Words command(argv + 2, argv + argc);
  int code = 1;
  try {
    code = compile(argv[1], command, calculator);
  } catch (const std::exception& error) {
    std::cerr << "lockstep-capture: " << error.what() << '\n';
  }
  // Otherwise the next build would take an object without its record for finished.
  if (code != 0 && has_cuda_code(value_of(command, "-o"))) fs::remove(value_of(command, "-o"));
  return code;
}

}  // namespace lockstep::capture
