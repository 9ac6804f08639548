#include "profile/Formats.h"

#include "project/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

using namespace llvm;

namespace hone {
namespace {

/// The weight that ends a line like `main;solve;dot 12`.
std::optional<double> weightOfFolded(StringRef Line) {
  double Weight = 0;
  if (Line.rtrim().rsplit(' ').second.getAsDouble(Weight) ||
      !std::isfinite(Weight) || Weight < 0)
    return std::nullopt;
  return Weight;
}

Expected<Profile> readFolded(line_iterator Lines) {
  Profile Result;
  for (; !Lines.is_at_eof(); ++Lines) {
    if (Lines->trim().empty() || Lines->starts_with('#'))
      continue;
    std::optional<double> Weight = weightOfFolded(*Lines);
    if (!Weight)
      return createStringError("line " + Twine(Lines.line_number()) +
                               " does not end in a count");
    Profile::Sample &New = Result.Samples.emplace_back(*Weight);
    for (StringRef Name : split(Lines->rtrim().rsplit(' ').first, ';')) {
      // FlameGraph's scripts mark frames like this, and DTrace names a module.
      bool IsInlined = Name.consume_back("_[i]");
      Name.consume_back("_[k]");
      Name = Name.split("+0x").first;
      if (auto [Function, Line] = Name.rsplit(':');
          !Line.empty() && all_of(Line, isDigit))
        Name = Function;
      New.Stack.push_back(Result.intern(
          {plainNameOf(Name.substr(Name.find('`') + 1)), "", 0, IsInlined}));
    }
    std::ranges::reverse(New.Stack);
  }
  return Result;
}

/// Without what stands in brackets, except in the name of an operator.
std::string withoutArguments(StringRef Name) {
  std::string Kept;
  int Depth = 0;
  while (!Name.empty()) {
    if (StringRef Before = Kept;
        Depth == 0 && Before.consume_back("operator") &&
        (Before.empty() || Before.ends_with(':') || Before.ends_with(' '))) {
      StringRef Sign = Name.starts_with("()") || Name.starts_with("[]")
                           ? Name.take_front(2)
                           : Name.take_while([](char C) {
                               return isPunct(C) && C != '(' && C != '_';
                             });
      if (!Sign.empty())
        return Kept + Sign.str();
    }
    Depth += StringRef("<([").contains(Name.front());
    if (Depth == 0)
      Kept += Name.front();
    Depth -= Depth > 0 && StringRef(">)]").contains(Name.front());
    Name = Name.drop_front();
  }
  return Kept;
}

} // namespace

double Profile::total() const {
  double Sum = 0;
  for (const Sample &Each : Samples)
    Sum += Each.IsCall ? 0 : Each.Weight;
  return Sum;
}

std::string plainNameOf(StringRef Symbol) {
  Symbol = Symbol.trim().split('@').first;
  std::string Demangled = Symbol.starts_with("_Z")
                              ? demangle(Symbol.split('.').first)
                              : Symbol.str();
  std::string Bare = withoutArguments(Demangled);
  StringRef Name = Bare;
  for (StringRef Lambda : {"::{lambda", "::$_", "::'lambda", "'", "."})
    Name = Name.split(Lambda).first;
  Name = Name.rtrim(" &");
  Name.consume_back(" const");
  Name = Name.rtrim();
  Name = Name.substr(Name.rfind(' ') + 1);
  // A library's template, such as a thread's, runs the lambda that it names.
  if (size_t At = std::min(Demangled.find("::{lambda"), Demangled.find("::$_"));
      Name.starts_with("std::") && At != std::string::npos) {
    StringRef Holder = StringRef(Demangled).take_front(At);
    Holder.consume_back(" const");
    for (int Depth = 0; !Holder.empty() && (Depth || Holder.ends_with(')'));
         Holder = Holder.drop_back())
      Depth += (Holder.back() == ')') - (Holder.back() == '(');
    return Holder.substr(Holder.find_last_of("<:, ") + 1).str();
  }
  // The library's `fill` is not the program's.
  if (Name.starts_with("std::") || Name.empty())
    return Name.empty() ? Symbol.str() : Name.str();
  return Name.substr(Name.rfind(':') + 1).str();
}

Expected<Profile> parseProfile(StringRef Text, sys::TimePoint<> Written) {
  if (Text.starts_with("PERFILE"))
    return createStringError("this is perf's binary data; give hone the output "
                             "of 'perf script'");
  if (Text.contains('\0'))
    return createStringError("this is not text in UTF-8; it may be compressed, "
                             "or UTF-16");
  if (Text.count('\r') > Text.count('\n'))
    return createStringError("its lines end in a carriage return alone");
  Text.consume_front("\xEF\xBB\xBF");
  MemoryBufferRef Buffer(Text, "");
  if (Text.starts_with("events:") || Text.contains("\nevents:"))
    return readCallgrind(line_iterator(Buffer));
  line_iterator First(Buffer, /*SkipBlanks=*/true, /*CommentMarker=*/'#');
  if (!First.is_at_eof() && weightOfFolded(*First) && !First->contains(": "))
    return readFolded(line_iterator(Buffer));
  return readPerfScript(line_iterator(Buffer, /*SkipBlanks=*/false), Written);
}

Expected<Profile> readProfile(const std::string &Path) {
  auto Fail = [&](const Twine &Why) {
    return createStringError("cannot read the profile '" +
                             shownPath(resolvedPath(Path)) + "': " + Why);
  };
  auto Buffer = MemoryBuffer::getFileAsStream(Path);
  sys::fs::file_status Status;
  if (std::error_code Code =
          Buffer ? sys::fs::status(Path, Status) : Buffer.getError())
    return Fail(Code.message());
  Expected<Profile> Result =
      parseProfile((*Buffer)->getBuffer(), Status.getLastModificationTime());
  if (!Result)
    return Fail(toString(Result.takeError()));
  if (Result->total() == 0)
    return Fail(
        "it has no samples in a format that hone knows: the output of 'perf "
        "script' with its time stamps, folded stacks, or callgrind's");
  return Result;
}

} // namespace hone
