// The format is in Valgrind's manual, under "Callgrind Format Specification".
// Cachegrind writes a subset of it.

#include "profile/Formats.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace hone {
namespace {

/// `(3) name` defines a number, and `(3)` uses it.
class Names {
public:
  StringRef operator[](StringRef Text) {
    Text = Text.trim();
    auto [Number, Name] = Text.drop_front(!Text.empty()).split(')');
    if (!Text.starts_with('(') || Number.empty() || !all_of(Number, isDigit))
      return Text;
    return Name.empty() ? Known[Number] : Known[Number] = Name.ltrim();
  }

private:
  std::map<StringRef, StringRef> Known;
};

class Reader {
public:
  /// Returns false if \p Line means nothing.
  bool read(StringRef Line) {
    if (isDigit(Line.front()) || StringRef("+-*").contains(Line.front()))
      return readCost(Line);
    size_t End = Line.find_first_of(":=");
    StringRef Key = Line.take_front(End), Value = Line.substr(End + 1);
    if (Key == "positions") {
      SmallVector<StringRef> Kinds;
      SplitString(Value, Kinds);
      Columns = Kinds.size();
      LineColumn = find(Kinds, "line") - Kinds.begin();
    } else if (is_contained({"fl", "fi", "fe"}, Key)) {
      File = Files[Value];
      FunctionsFile = Key == "fl" ? File : FunctionsFile;
    } else if (is_contained({"cfi", "cfl", "jfi"}, Key)) {
      Files[Value];
    } else if (Key == "fn") {
      Function = plainNameOf(Functions[Value]);
      File = FunctionsFile;
    } else if (Key == "cfn" || Key == "jfn") {
      Callee = Functions[Value];
    }
    IsCall = Key == "calls";
    return End != StringRef::npos;
  }

  Profile Result;

private:
  bool readCost(StringRef Text) {
    SmallVector<StringRef> Words;
    SplitString(Text, Words);
    if (Words.size() < Columns)
      return false;
    if (LineColumn < Columns && Words[LineColumn] != "*") {
      StringRef Word = Words[LineColumn];
      bool IsRelative = Word.consume_front("+") || Word.starts_with('-');
      int64_t Number = 0;
      if (Word.getAsInteger(0, Number))
        return false;
      Line = IsRelative ? uint64_t(Line) + Number : Number;
    }
    // The first event is the cost: instructions, unless the user chose another.
    uint64_t Cost = 0;
    if (Words.size() > Columns && Words[Columns].getAsInteger(0, Cost))
      return false;
    Profile::Sample New{double(Cost), {}, std::exchange(IsCall, false)};
    if (New.IsCall)
      New.Stack.push_back(Result.intern({plainNameOf(Callee)}));
    New.Stack.push_back(Result.intern({Function, File.str(), Line}));
    Result.Samples.push_back(std::move(New));
    return true;
  }

  Names Files, Functions;
  StringRef File, FunctionsFile, Callee;
  std::string Function;
  size_t Columns = 1, LineColumn = 0;
  unsigned Line = 0;
  bool IsCall = false;
};

} // namespace

Expected<Profile> readCallgrind(line_iterator Lines) {
  Reader In;
  for (; !Lines.is_at_eof(); ++Lines)
    if (StringRef Line = Lines->trim();
        !Line.empty() && !Line.starts_with('#') && !In.read(Line))
      return createStringError("line " + Twine(Lines.line_number()) +
                               " is not in callgrind's format");
  return std::move(In.Result);
}

} // namespace hone
