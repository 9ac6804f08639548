#include "verify/Counters.h"

#include "edit/Delivery.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <sys/mman.h>

using namespace llvm;

namespace hone::verify {

constexpr size_t MaxGuards = 1 << 16,
                 FileSize = 2 * MaxGuards * sizeof(uint64_t);

/// Takes the place of the helpers' own hone_trace. It includes no header, whose
/// names could clash with the program's.
constexpr const char *Tracer = R"(#if 1
extern int hone_open(const char *, int, ...) __asm__("open");
extern void *hone_mmap(void *, unsigned long, int, int, int, long) __asm__("mmap");
HONE_INLINE int hone_trace(const char *name_, int fast_) {{
  static unsigned long *hone_counts;
  unsigned long hone_number = 0;
  if (!hone_counts)
    hone_counts = (unsigned long *)hone_mmap(0, {0}, {1}, {2}, hone_open("{3}", {4}), 0);
  if (*name_ == '#' && hone_counts != (unsigned long *)-1) {{
    while (*++name_)
      hone_number = 10 * hone_number + (unsigned long)(*name_ - '0');
    __atomic_fetch_add(hone_counts + 2 * hone_number + !fast_, 1, __ATOMIC_RELAXED);
  }
  return fast_;
}
#elif 0)";

std::string Counters::instrument(StringRef Path, StringRef Text) {
  // All dispatches of one rewrite count for one guard.
  std::map<std::string, size_t> Numbers;
  std::vector<Edit> Edits;
  MarkedText Marked = readMarks(Text);
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  for (size_t I = 2; I < Tokens.size(); ++I) {
    if (Tokens[I].Kind != RawToken::Literal ||
        !is_contained({"HONE_CHOOSE", "HONE_TRY", "HONE_LAUNCHER"},
                      Tokens[I - 2].Text))
      continue;
    auto Around = find_if(reverse(Marked.Marks), [&](const Mark &Each) {
      return Each.FileOffset < Tokens[I].Offset;
    });
    Verdict *Owner = find_if(All, [&](const Verdict &Each) {
      return Each.Name == Tokens[I].Text.trim('"') && Each.Where.File == Path;
    });
    if (Around == Marked.Marks.rend() || Owner == All.end() ||
        Owners.size() == MaxGuards)
      continue;
    auto [Number, IsNew] =
        Numbers.try_emplace(Around->Header.Entry, Owners.size());
    if (IsNew)
      Owners.emplace_back(Owner, Around->Header.Entry);
    Edits.push_back({Tokens[I].Offset, unsigned(Tokens[I].Text.size()),
                     "\"#" + utostr(Number->second) + "\""});
  }
  // A build without optimisation, too, is to count its dispatches.
  if (size_t Top = Text.find("#define HONE_SWITCHES_"); Top != StringRef::npos)
    Edits.push_back(
        {unsigned(Top), 0, "#undef HONE_TRACE\n#define HONE_TRACE\n"});
  std::string Result = applyEdits(Text, std::move(Edits));

  size_t Switch =
      Result.find("#ifdef HONE_TRACE", Result.find("#define HONE_GUARD_"));
  if (Switch == std::string::npos)
    return Result;
  std::string Spelled;
  raw_string_ostream(Spelled).write_escaped(File);
  return Result.replace(Switch, Result.find_first_of("\r\n", Switch) - Switch,
                        formatv(Tracer, FileSize, PROT_READ | PROT_WRITE,
                                MAP_SHARED, Spelled, O_RDWR | O_CLOEXEC));
}

Error Counters::reset() const {
  return writeOutput(File, std::string(FileSize, 0));
}

Error Counters::collect() const {
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer || (*Buffer)->getBufferSize() != FileSize)
    return createStringError("the run removed the file of counters");
  const char *Next = (*Buffer)->getBufferStart();
  auto Read = [&] {
    return support::endian::readNext<uint64_t, endianness::native>(Next);
  };
  for (const auto &[Owner, Entry] : Owners) {
    uint64_t Fast = Read();
    Owner->Fast += Fast;
    Owner->Original += Read();
    Owner->Guards += 1;
    if (Fast > 0)
      Owner->Passed.insert(Entry);
  }
  return Error::success();
}

} // namespace hone::verify
