// A sample is one line, or a line and then one for each frame of its stack:
//
//   app 812 93.501: 250000 cycles:  5581c2a4 dot+0x24 (/opt/app)
//
// With `-F +srcline`, a line like `  dot.c:12` follows each frame.

#include "profile/Formats.h"
#include "profile/Programs.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {
namespace {

struct Heading {
  uint64_t Period = 1;
  StringRef Event, Frame;
};

/// The command's name may hold anything, so this starts from the time stamp.
std::optional<Heading> headingOf(StringRef Line) {
  auto IsTime = [](StringRef Word) {
    return Word.consume_back(":") && Word.contains('.') &&
           Word.find_first_not_of("0123456789.") == StringRef::npos;
  };
  StringRef Word;
  do
    std::tie(Word, Line) = getToken(Line);
  while (!Word.empty() && !IsTime(Word));
  if (Word.empty())
    return std::nullopt;
  Heading Found;
  auto [Next, Rest] = getToken(Line);
  if (getToken(Rest).first.ends_with(':') &&
      !Next.getAsInteger(10, Found.Period))
    std::tie(Next, Rest) = getToken(Rest);
  Found.Event = Next.ends_with(':') ? Next : "";
  Found.Frame = Next.ends_with(':') ? Rest : Line;
  return Found;
}

class Reader {
public:
  explicit Reader(sys::TimePoint<> Written) : Lines(Written, Result.Warnings) {}

  void read(StringRef Line) {
    if (Line.starts_with('#'))
      return;
    if (Line.starts_with('\t'))
      return addFrame(Line.trim());
    if (std::optional<Heading> Own = headingOf(Line)) {
      Event = Event.value_or(Own->Event);
      // A hybrid processor has an event for each kind of core.
      auto Kind = [](StringRef Name) {
        return Name.starts_with("cpu_") ? Name.split('/').second : Name;
      };
      IsOpen = Kind(Own->Event) == Kind(*Event);
      if (IsOpen)
        Result.Samples.emplace_back(Own->Period);
      return addFrame(Own->Frame.trim());
    }
    if (Line.starts_with("  "))
      addLine(Line.trim());
  }

  Profile Result;

private:
  void addFrame(StringRef Text) {
    if (!IsOpen || Text.empty())
      return;
    std::vector<const Profile::Frame *> &Stack = Result.Samples.back().Stack;
    bool IsReturn = any_of(
        Stack, [](const Profile::Frame *Each) { return !Each->IsInlined; });
    auto [Entry, IsNew] = Known[IsReturn].try_emplace(Text);
    if (IsNew)
      Entry->second = framesOf(Text, IsReturn);
    // The debug information names the inlined frames again, with their lines.
    while (Entry->second.back()->Line && !Stack.empty() &&
           Stack.back()->IsInlined)
      Stack.pop_back();
    append_range(Stack, Entry->second);
  }

  std::vector<const Profile::Frame *> framesOf(StringRef Text, bool IsReturn) {
    Programs::Address At;
    if (size_t Open = Text.rfind(" (");
        Text.ends_with(')') && Open != StringRef::npos) {
      Open = std::min(Open, Text.rfind(" (/"));
      At.Program = Text.drop_back().substr(Open + 2);
      Text = Text.take_front(Open);
    }
    if (auto [First, Rest] = getToken(Text); !First.getAsInteger(16, At.Mapped))
      Text = Rest;
    auto [Symbol, Offset] = Text.rsplit("+0x");
    At.Function =
        At.Program.starts_with("[kernel") ? "[kernel]" : plainNameOf(Symbol);
    std::vector<const Profile::Frame *> Frames;
    if (!Offset.getAsInteger(16, At.Offset))
      for (Profile::Frame &Each : Lines.framesAt(At, IsReturn))
        Frames.push_back(Result.intern(std::move(Each)));
    if (Frames.empty())
      Frames.push_back(
          Result.intern({At.Function, "", 0, At.Program == "inlined"}));
    return Frames;
  }

  void addLine(StringRef Text) {
    if (!IsOpen || Result.Samples.back().Stack.empty())
      return;
    const Profile::Frame *&Last = Result.Samples.back().Stack.back();
    bool IsInlined = Text.consume_back(" (inlined)");
    auto [File, Number] = Text.rsplit(':');
    if (unsigned Line = 0; !Last->Line && !Number.getAsInteger(10, Line))
      Last = Result.intern(
          {Last->Function, File.str(), Line, IsInlined || Last->IsInlined});
  }

  Programs Lines;
  std::array<StringMap<std::vector<const Profile::Frame *>>, 2> Known;
  std::optional<StringRef> Event; ///< Only the first counts.
  bool IsOpen = false;
};

} // namespace

Profile readPerfScript(line_iterator Lines, sys::TimePoint<> Written) {
  Reader In(Written);
  for (; !Lines.is_at_eof(); ++Lines)
    In.read(*Lines);
  return std::move(In.Result);
}

} // namespace hone
