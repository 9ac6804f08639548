// nvcc also takes `k << <grid, block>> > (x)`, which some editors write.

#include "hone/analyses/Tokens.h"
#include "hone/rewriters/Marks.h"

using namespace llvm;

namespace hone {

/// Three of \p Bracket at the start of \p Text with the blanks between, or "".
static StringRef chevronsIn(StringRef Text, char Bracket) {
  StringRef Rest = Text;
  for (int Count = 0; Count < 3; ++Count) {
    Rest = Count ? Rest.ltrim(" \t") : Rest;
    if (!Rest.consume_front(StringRef(&Bracket, 1)))
      return "";
  }
  return Text.drop_back(Rest.size());
}

std::string withJoinedChevrons(std::string Text) {
  if (!StringRef(Text).contains("< <") &&
      !(StringRef(Text).contains("<<<") && StringRef(Text).contains("> >")))
    return Text;
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  std::vector<Edit> Edits;
  auto At = [&](size_t I, char Bracket) {
    return chevronsIn(StringRef(Text).substr(Tokens[I].Offset), Bracket);
  };
  for (size_t Open = 1; Open < Tokens.size(); ++Open) {
    if (At(Open, '<').empty() || Tokens[Open - 1].is("operator"))
      continue;
    for (size_t I = Open; I < Tokens.size() && !Tokens[I].is(";");
         I = closerOf(Tokens, I).value_or(I) + 1) {
      StringRef Close = At(I, '>');
      if (Close.empty() || !StringRef(Text)
                                .substr(Tokens[I].Offset + Close.size())
                                .ltrim(" \t\r\n\\")
                                .starts_with("("))
        continue;
      for (auto [Index, Spelled] : {std::pair(Open, At(Open, '<')), {I, Close}})
        Edits.push_back({Tokens[Index].Offset, unsigned(Spelled.size()),
                         std::string(3, Spelled.front()) +
                             std::string(Spelled.size() - 3, ' ')});
      Open = I;
      break;
    }
  }
  return applyEdits(Text, std::move(Edits));
}

std::vector<Edit> fitToChevrons(std::vector<Edit> Launch, StringRef Original) {
  if (Launch.size() < 4)
    return Launch;
  StringRef Open = chevronsIn(Original.substr(Launch[2].Offset), '<'),
            Close = chevronsIn(Original.substr(Launch[3].Offset), '>');
  Launch[2].Length = Open.size();
  Launch[3].Length = Close.size();
  if (Open.size() + Close.size() > 6)
    Launch[0].Text = (SpacedLaunchMarker + Open + " " + Close + "*/ ").str();
  return Launch;
}

} // namespace hone
