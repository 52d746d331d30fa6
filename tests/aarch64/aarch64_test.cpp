// These tests read programs that a real compiler has built for AArch64, and trace one of them. On
// any other processor, QEMU runs it.

#include <gmock/gmock.h>

#include "binary/image.hpp"
#include "helpers/scratch.hpp"
#include "side/preload/footprint_log.hpp"

namespace lockstep::test {
namespace {

using binary::Address;
using binary::Image;
using binary::Part;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;

class Aarch64 : public ::testing::Test {
 protected:
  void SetUp() override {
    if (scratch_.sh("command -v aarch64-linux-gnu-g++").code != 0)
      GTEST_SKIP() << "aarch64-linux-gnu-g++ is not installed";
    scratch_.write("dead.cpp", R"(#include <cstdio>
int dead_data[1234] = {1};
double dead(int i) { return std::puts("a string that nothing prints") * 9.87654 + dead_data[i]; }
)");
  }

  fs::path compile(const std::string& name, const std::string& flags) const {
    const Finished built =
        scratch_.sh("aarch64-linux-gnu-g++ -std=c++20 -O2 -o " + name + " " + flags);
    EXPECT_EQ(built.code, 0) << built.output;
    return scratch_.path() / name;
  }

  Image sample(const std::string& name, const std::string& flags) const {
    return {compile(name, flags + " " SOURCE_DIR "/tests/aarch64/sample.cpp"),
            [](std::string_view text, bool) { return std::string(text); }};
  }

  /// Gives the functions that differ, or that need data which does.
  static std::set<std::string> changed(Image& before, Image& after) {
    std::set<std::string> names;
    const auto differs = [&](const Part* part) {
      const Part* other = after.file().part_named(part->name);
      return other == nullptr ||
             before.contents_of(*part).digest != after.contents_of(*other).digest;
    };
    for (const Part& part : before.file().parts()) {
      if (part.is_function &&
          (differs(&part) || std::ranges::any_of(before.contents_of(part).needs, differs)))
        names.insert(part.name);
    }
    return names;
  }

  Scratch scratch_;
};

/// With -q, the linker keeps its own list of the instructions that hold an address's low bits.
TEST_F(Aarch64, FindsEveryAddressThatTheLinkerFilledIn) {
  const fs::path path = sample("sample", "-static-libstdc++ -Wl,-q").file().path();
  const MappedFile bytes(path);
  const std::vector<ElfSection> sections = elf_sections(bytes.bytes());
  const std::vector<ElfSymbol> symbols = elf_symbols(sections, SHT_SYMTAB);
  const std::string_view list =
      std::ranges::find(sections, ".rela.text", &ElfSection::name)->content;
  const binary::ElfFile file(path);
  binary::CodeReader reader(file);

  const std::set<unsigned> low_bits = {R_AARCH64_ADD_ABS_LO12_NC,    R_AARCH64_LDST8_ABS_LO12_NC,
                                       R_AARCH64_LDST16_ABS_LO12_NC, R_AARCH64_LDST32_ABS_LO12_NC,
                                       R_AARCH64_LDST64_ABS_LO12_NC, R_AARCH64_LDST128_ABS_LO12_NC};
  std::size_t found = 0;
  std::set<std::string> unreadable;
  for (std::size_t at = 0; at < list.size(); at += sizeof(Elf64_Rela)) {
    const auto entry = binary::value_in<Elf64_Rela>(list, at);
    const Part* function = file.part_at(entry.r_offset);
    if (function == nullptr || !low_bits.contains(ELF64_R_TYPE(entry.r_info))) continue;
    const binary::Code code = reader.code_in(function->range);
    if (!code.is_whole) {
      unreadable.insert(function->name);
      continue;
    }
    const Address target =
        symbols.at(ELF64_R_SYM(entry.r_info)).entry.st_value + static_cast<Address>(entry.r_addend);
    if (function->range.contains(target)) continue;
    const bool is_known = std::ranges::any_of(code.references, [&](const auto& each) {
      return each.target == target && code.instructions.at(each.position / 4) == entry.r_offset;
    });
    EXPECT_TRUE(is_known) << function->name << " at " << std::hex << entry.r_offset;
    ++found;
  }
  EXPECT_GT(found, 500);
  EXPECT_THAT(unreadable, IsEmpty());
}

TEST_F(Aarch64, CodeAndDataThatHaveOnlyMovedAreTheSame) {
  for (const std::string flags : {"", " -no-pie -fno-pie -mbranch-protection=standard"}) {
    Image before = sample("old", flags);
    Image after = sample("new", "dead.cpp" + flags);
    EXPECT_NE(before.file().part_named("parsed")->range.begin,
              after.file().part_named("parsed")->range.begin);
    // That one points to the end of a table, which is also the address of whatever follows.
    EXPECT_THAT(changed(before, after), Each(HasSubstr("lookup_collatename"))) << flags;
  }
}

TEST_F(Aarch64, AConstantATableAnInitialValueAndAStringEachChangeTheirFunction) {
  Image before = sample("old", "");
  Image after =
      sample("new", R"(dead.cpp -DFACTOR=1.2346 -DENTRY=6 -DSTART=8 '-DWORD="three hundrex"')");
  EXPECT_THAT(changed(before, after), ElementsAre("counted", "looked_up", "parsed", "scaled"));
}

TEST_F(Aarch64, TheTracerSeesWhichFunctionsAreEntered) {
  const Image image = sample("sample", "");
  compile("tracer.so",
          "-shared -fPIC -fno-exceptions -fno-threadsafe-statics -U_FORTIFY_SOURCE "
          "-Wl,-z,initfirst,-z,now -I" SOURCE_DIR "/harness " SOURCE_DIR
          "/harness/side/preload/*_tracer.cpp");
  std::string plan = fs::canonical(image.file().path());
  plan.resize(footprint_log::path_size);
  std::vector<std::string> functions;
  for (const Part& part : image.file().parts()) {
    if (!part.is_function) continue;
    functions.push_back(part.name);
    plan.append(reinterpret_cast<const char*>(&part.range.begin), sizeof(Address));
  }
  scratch_.write("plan/0", plan);
  const Finished run = scratch_.sh(R"sh(mkdir log
    export LOCKSTEP_FOOTPRINT_PLAN=$PWD/plan LOCKSTEP_FOOTPRINT_LOG=$PWD/log
    if [ "$(uname -m)" = aarch64 ]; then LD_PRELOAD=$PWD/tracer.so ./sample
    else qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_PRELOAD=$PWD/tracer.so ./sample; fi
    cat log/0-* >entered)sh");
  EXPECT_EQ(run.output, "1.2345 1 11\ncaught\n");

  const std::string log = scratch_.read("entered");
  ASSERT_EQ(log.size(), functions.size());
  std::set<std::string> entered;
  for (std::size_t i = 0; i < log.size(); ++i) {
    if (log[i] != 0) entered.insert(functions[i]);
  }
  EXPECT_THAT(entered, IsSupersetOf({"main", "scaled", "looked_up", "counted", "parsed"}));
  EXPECT_THAT(entered, Not(Contains("unused")));
}

}  // namespace
}  // namespace lockstep::test
