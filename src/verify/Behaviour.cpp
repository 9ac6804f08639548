#include "verify/Behaviour.h"

#include "project/Paths.h"
#include "report/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace hone::verify {
namespace {

/// Walks the lines that no mask matches.
class Lines {
public:
  Lines(StringRef Text, ArrayRef<Regex> Masks) : Rest(Text), Masks(Masks) {}

  /// With its line end; empty after the last.
  StringRef next() {
    while (true) {
      ++Number;
      StringRef Line =
          Rest.take_front(std::min(Rest.find('\n'), Rest.size()) + 1);
      Rest = Rest.drop_front(Line.size());
      if (Line.empty() || none_of(Masks, [&](const Regex &Mask) {
            return Mask.match(Line.rtrim("\r\n"));
          }))
        return Line;
    }
  }

  size_t Number = 0;

private:
  StringRef Rest;
  ArrayRef<Regex> Masks;
};

std::string excerpt(StringRef Line, size_t Column) {
  constexpr size_t Reach = 40;
  size_t From = std::max(Column, Reach) - Reach;
  return Line.empty()
             ? "nothing"
             : (From ? "'..." : "'") +
                   printable(Line.substr(From, 2 * Reach).rtrim('\n')) +
                   (Line.size() > From + 2 * Reach ? "...'" : "'");
}

std::string firstDifference(Lines Before, Lines After) {
  while (true) {
    StringRef Old = Before.next(), New = After.next();
    size_t Column = mismatch(Old, New).first - Old.begin();
    if (Old != New)
      return "line " + utostr(Before.Number) + " is " + excerpt(New, Column) +
             " in place of " + excerpt(Old, Column);
    if (Old.empty())
      return "";
  }
}

} // namespace

Expected<Behaviour> observe(Scratch &Place, const Options &Given,
                            double Limit) {
  // A file from an earlier run would pass for this one's.
  for (const std::string &Name : Given.Results) {
    std::string Path = joinedPath(Place.top(), Name);
    if (!isInside(resolvedPath(Path), Place.top()))
      return createStringError("the result '" + Name +
                               "' is not a relative path within the project");
    if (std::error_code Code = sys::fs::remove(Path))
      return createFileError(Name, Code);
  }
  Expected<Ending> Ended = Place.run(Given.Run, Limit);
  if (!Ended)
    return Ended.takeError();
  Behaviour Result{Ended->Status,
                   {{"standard output", std::move(Ended->Output)},
                    {"standard error", std::move(Ended->Diagnostics)}},
                   Ended->Seconds,
                   Ended->IsCrash};
  for (const std::string &Name : Given.Results) {
    auto Buffer = MemoryBuffer::getFile(joinedPath(Place.top(), Name));
    Result.Texts.emplace_back(
        "'" + Name + "'",
        Buffer ? std::optional((*Buffer)->getBuffer().str()) : std::nullopt);
  }
  return Result;
}

bool showsNothing(const Behaviour &Seen, ArrayRef<std::string> Masks) {
  std::vector<Regex> Patterns(Masks.begin(), Masks.end());
  return all_of(make_second_range(Seen.Texts),
                [&](const std::optional<std::string> &Text) {
                  return !Text || Lines(*Text, Patterns).next().empty();
                });
}

std::string differenceOf(const Behaviour &Before, const Behaviour &After,
                         ArrayRef<std::string> Masks) {
  auto Words = [](const std::string &Status) {
    return Status.empty() ? "exit status 0" : Status;
  };
  if (Before.Status != After.Status)
    return Words(After.Status) + " in place of " + Words(Before.Status);
  std::vector<Regex> Patterns(Masks.begin(), Masks.end());
  for (auto [Old, New] : zip_equal(Before.Texts, After.Texts)) {
    if (Old.second == New.second)
      continue;
    if (!Old.second || !New.second)
      return Old.first + " is written by only one run";
    if (std::string Found =
            firstDifference({*Old.second, Patterns}, {*New.second, Patterns});
        !Found.empty())
      return "in " + Old.first + ", " + Found;
  }
  return "";
}

} // namespace hone::verify
