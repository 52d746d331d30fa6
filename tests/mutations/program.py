"""Generates a benchmark in which each case gets its amount of work in every way that a program can."""

CASES = 4

# Each kind gives the definitions of one case's source, and an expression for its amount of work.
# In both, @ is the amount, # is the case's number, and <a|b> is a for an even amount and b for an odd one.
KINDS = {
    "constant": ("", "opaque(1) * @"),
    "real constant": ("", "static_cast<long>(opaque(1) * @.25)"),
    "table": ("const int table#[40] = {1, 2, 3, @, 5};", "table#[opaque(3)]"),
    "table read from its end": (
        "const long ending#[40] = {@, 2, 3};",
        "opaque_pointer(ending# + 40)[opaque(-40)]",
    ),
    "local array": (
        "[[gnu::noinline]] long local#() { volatile long one = 1; long all[24] = {3, @, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8,"
        " 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4}; return opaque_pointer(all)[one]; }",
        "local#()",
    ),
    "initial value": ("long initial# = @;", "*opaque_pointer(&initial#)"),
    "pointer in data": ("long pointee# = @; long* pointer# = &pointee#;", "**opaque_pointer(&pointer#)"),
    "thread-local value": ("thread_local long own# = @;", "*opaque_pointer(&own#)"),
    "static initialiser": ("long computed# = opaque(@);", "computed#"),
    "vtable": (
        "struct Base# { virtual long amount() const; }; long Base#::amount() const { return 10; }\n"
        "struct Derived# : Base# { long <amount|other>() const; virtual void key(); }; void Derived#::key() {}\n"
        "long Derived#::<amount|other>() const { return 90; } Derived# object#;",
        "opaque_pointer<Base#>(&object#)->amount()",
    ),
    "function pointer": (
        "long few#() { return 10; } long many#() { return 90; }\n"
        "long (*const chosen#[])() = {<few|many>#, few#, many#};",
        "chosen#[opaque(0)]()",
    ),
    "jump table": (
        "[[gnu::noinline]] long branch#(long i) { switch (i) { case <0|1>: spin(11); return 1; case <1|0>: spin(70);"
        " return 2; case 2: spin(3); return 5; case 3: spin(4); return 7; case 4: spin(5); return 9;"
        " case 5: spin(6); return 4; } return 0; }",
        "branch#(opaque(0))",
    ),
    "caught type": (
        "struct Even# {}; struct Odd# {};\n"
        "[[gnu::noinline]] void fail#(long odd) { if (odd) throw Odd#(); throw Even#(); }\n"
        "[[gnu::noinline]] long caught#() { try { fail#(opaque(0)); } catch (<Even|Odd>#&) { return 10; }"
        " catch (...) { return 90; } return 0; }",
        "(step == 0 ? caught#() : 0)",
    ),
    "parsed string": ("", 'std::atol(opaque_pointer("@ for case #"))'),
    "string in a table": ('const char* const words#[] = {"1", "@ of #"};', "std::atol(words#[opaque(1)])"),
    "wide string": ("", 'std::wcstol(opaque_pointer(L"@ wide #"), nullptr, 10)'),
    "rare path": ("[[gnu::noinline, gnu::cold]] long rare#() { return opaque(@); }", "(step == 199 ? rare#() : 0)"),
    "set-up": (
        "[[gnu::noinline]] long set_up#() { return opaque(@); }",
        "[] { static const long once = set_up#(); return once; }()",
    ),
    "thread": (
        "void* helper#(void*) { spin(@); return nullptr; }",
        "(step == 0 ? run_in_thread(helper#) : 0)",
    ),
    "nops": ('[[gnu::noinline]] long nops#() { asm volatile(".rept @\\nnop\\n.endr"); return 0; }', "nops#()"),
    "interposed function": ("long <hook|unused>#() { return 90; } long call_hook#();", "call_hook#()"),
    "library": ("long in_library#();", "in_library#()"),
    "data of a library": ("extern long library_data#;", "library_data#"),
    "plug-in": ("", '(step == 0 ? from_plug_in("/plug#.so") : 0)'),
    "input": ("", '(step == 0 ? from_file("/input#.txt") : 0)'),
    "added input": ("", '(step == 0 ? from_file("/optional#.txt") : 0)'),
    "setting": ("", 'std::atol(std::getenv("AMOUNT#"))'),
    "registration": ("", "registered"),
}

Amounts = dict[tuple[str, int], int]

SUPPORT = """
#include <cstdlib>
#include <cwchar>
long opaque(long value);
void spin(long count);
long run_in_thread(void* (*function)(void*));
long from_plug_in(const char* name);
long from_file(const char* name);
template <class T> T* opaque_pointer(T* pointer) { asm volatile("" : "+r"(pointer) : : "memory"); return pointer; }
"""

MAIN = r"""
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <filesystem>
#include <fstream>
using Step = void(long step, long registered);
void register_all(void (*add)(Step*, long));
long opaque(long value) { asm volatile("" : "+r"(value)); return value; }
void spin(long count) { for (long i = 0; i < count; ++i) asm volatile(""); }
long run_in_thread(void* (*function)(void*)) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_t thread;
  pthread_create(&thread, nullptr, function, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return pthread_join(thread, nullptr);
}
static std::string beside(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().string() + name;
}
long from_plug_in(const char* name) {
  return reinterpret_cast<long (*)()>(dlsym(dlopen(beside(name).c_str(), RTLD_NOW), "amount"))();
}
long from_file(const char* name) {
  long amount = 0;
  if (std::filesystem::exists(beside(name))) std::ifstream(beside(name)) >> amount;
  return amount;
}
extern "C" [[gnu::noipa]] void count_case(Step* step, long registered) {
  for (long i = 0; i < 200; ++i) step(i, registered);
}
int main(int argc, char** argv) {
  if (argc > 1) return register_all(count_case), 0;
  register_all([](Step* step, long registered) {
    static int number = 0;
    benchmark::RegisterBenchmark(("case:" + std::to_string(number++)).c_str(), [=](benchmark::State& state) {
      long i = 0;
      for (auto _ : state) step(i++, registered);
    })->Iterations(200);
  });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
"""


def fill(text: str, case: int, amount: int) -> str:
    for even, odd in (
        ("amount", "other"),
        ("few", "many"),
        ("0", "1"),
        ("1", "0"),
        ("Even", "Odd"),
        ("hook", "unused"),
    ):
        text = text.replace(f"<{even}|{odd}>", odd if amount % 2 else even)
    return text.replace("@", str(amount)).replace("#", str(case))


def files_of(amounts: Amounts, dead_code: int) -> dict[str, str]:
    """Gives the sources and inputs. The dead code lies before the rest, and so moves it."""
    files = {"main.cpp": MAIN, "library.cpp": ""}
    declarations = calls = ""
    for case in range(CASES):
        parts = [[fill(text, case, amounts[kind, case]) for text in texts] for kind, texts in KINDS.items()]
        dead = "".join(
            f'long dead{case}_{i}(long x) {{ return std::atol(opaque_pointer("dead {case} {i}")) + x * {i}.5; }}\n'
            for i in range(dead_code)
        )
        files[f"case{case}.cpp"] = (
            SUPPORT
            + dead
            + "\n".join(definitions for definitions, _ in parts)
            + f"\nvoid step{case}(long step, long registered) {{\n"
            + "".join(f"  spin({amount});\n" for _, amount in parts)
            + "}\n"
        )
        files["library.cpp"] += (
            f"long in_library{case}() {{ return {amounts['library', case]}; }}\n"
            f"long library_data{case} = {amounts['data of a library', case]};\n"
            f"[[gnu::weak]] long hook{case}() {{ return 10; }} long call_hook{case}() {{ return hook{case}(); }}\n"
        )
        files[f"plug{case}.cpp"] = f'extern "C" long amount() {{ return {amounts["plug-in", case]}; }}\n'
        files[f"input{case}.txt"] = f"{amounts['input', case]}\n"
        if amounts["added input", case] % 2:
            files[f"optional{case}.txt"] = "50\n"
        declarations += f"void step{case}(long, long);\n"
        calls += f"  add(step{case}, {amounts['registration', case]});\n"
    files["register.cpp"] = f"{declarations}void register_all(void (*add)(void (*)(long, long), long)) {{\n{calls}}}\n"
    return files
