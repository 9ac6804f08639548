#include "version/Watch.h"

#include "hone/analyses/Directives.h"
#include "hone/rewriters/Marks.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

using reuse::Extent;
using reuse::FileText;

std::string withoutSplices(StringRef Text) {
  std::string Result;
  while (!Text.empty())
    if (!Text.consume_front("\\\n") && !Text.consume_front("\\\r\n")) {
      Result += Text.front();
      Text = Text.drop_front();
    }
  return Result;
}

/// The tokens of \p Part that are compiled, a directive or else one at a time.
std::vector<ArrayRef<RawToken>> itemsOf(const Unit &U, const FileText &File,
                                        Extent Part) {
  std::vector<ArrayRef<RawToken>> Items;
  ArrayRef<RawToken> Rest = File.gaps().tokensFrom(Part.Begin);
  while (!Rest.empty() && Rest.front().Offset < Part.End) {
    size_t Count = 1;
    while (Rest.front().InDirective && Count < Rest.size() &&
           Rest[Count].InDirective &&
           !StringRef(withoutSplices(
                          File[{Rest[Count - 1].end(), Rest[Count].Offset}]))
                .contains('\n'))
      ++Count;
    ArrayRef<RawToken> Item = Rest.take_front(Count);
    Rest = Rest.drop_front(Count);
    while (!Item.empty() && Item.back().Kind == RawToken::Comment)
      Item = Item.drop_back();
    if (!Item.empty() &&
        llvm::none_of(U.skippedRanges(), [&](SourceRange Each) {
          return Each.fullyContains(File.locationOf(Item.front().Offset));
        }))
      Items.push_back(Item);
  }
  return Items;
}

bool isPragma(ArrayRef<RawToken> Item) {
  return Item.size() > 2 && Item[0].is("#") && Item[1].is("pragma");
}

} // namespace

std::string literalOf(StringRef Text) {
  std::string Result = "\"";
  for (unsigned char Each : Text)
    if (Each == '"' || Each == '\\' || (Each == '?' && Result.back() == '?'))
      Result += {'\\', char(Each)};
    else if (!llvm::isPrint(Each))
      Result += {'\\', char('0' + (Each >> 6)), char('0' + (Each >> 3 & 7)),
                 char('0' + (Each & 7))};
    else
      Result += char(Each);
  return Result + "\"";
}

std::string stringOf(const Unit &U, const FileText &File, Extent Part) {
  std::string Result;
  std::optional<unsigned> Done;
  auto Add = [&](const RawToken &Each, StringRef Instead = "") {
    if (Each.Kind == RawToken::Comment)
      return;
    if (Done && !withoutSplices(File[{*Done, Each.Offset}]).empty())
      Result += ' ';
    Result += Instead.empty() ? withoutSplices(Each.Text) : Instead.str();
    Done = Each.end();
  };
  for (ArrayRef<RawToken> Item : itemsOf(U, File, Part)) {
    if (!Item.front().InDirective)
      Add(Item.front());
    if (!isPragma(Item))
      continue;
    Edit Opening = respellPragma(File.all(), Item).front();
    Add(Item.front(), Item[0].end() == Item[1].Offset
                          ? Opening.Text
                          : (PragmaMacro + " (").str());
    Done = Opening.Offset + Opening.Length;
    for (const RawToken &Each : Item.drop_front(2))
      Add(Each);
    Result += ')';
  }
  return Result;
}

std::optional<Decline> prepareArgument(Unit &U, const FileText &File,
                                       Extent Part, Plan &Result) {
  int Depth = 0;
  for (ArrayRef<RawToken> Item : itemsOf(U, File, Part)) {
    Place Where = U.placeOf(File.locationOf(Item.front().Offset));
    if (isPragma(Item))
      llvm::append_range(Result.Pragmas, respellPragma(File.all(), Item));
    else if (Item.front().InDirective)
      continue;
    for (const RawToken &Each : Item)
      Depth += Each.is("(") - Each.is(")");
    if (Depth < 0 || (Depth > 0 && Item.back().end() >= Part.End))
      return Decline{Reason::MacroDefinition, Where,
                     "its parentheses pair up only once macros are expanded"};
  }
  for (const Conditional *Group : U.directives().touching(
           {File.locationOf(Part.Begin), File.locationOf(Part.End)}))
    if (U.command().IsPedantic)
      return Decline{Reason::ConditionalCode, U.placeOf(Group->begin()),
                     "this directive would stand in a macro's argument, of "
                     "which -Wpedantic warns"};
  return std::nullopt;
}

Piece definitionOfProved(const Twine &Before, StringRef Text, StringRef After) {
  constexpr size_t Width = 72;
  std::string Lines = ("#define HONE_PROVED(text_) " + Before).str();
  while (!Text.empty()) {
    size_t Break =
        Text.size() > Width ? Text.rfind(' ', Width) : StringRef::npos;
    size_t Length = Break == StringRef::npos ? Width : Break + 1;
    Lines += " \\\n" + literalOf(Text.take_front(Length));
    Text = Text.substr(Length);
  }
  return Piece::lines(Lines + After.str());
}

OrDecline<WatchedBody> watchOperator(const Draft &D,
                                     const FunctionDecl &Operator,
                                     const std::string &Scope) {
  Unit &U = D.Writer.U;
  FileText File(U, Operator.getLocation());
  Extent Whole{*File.offsetOf(Operator.getLocation()),
               *File.offsetOf(Operator.getBody()->getEndLoc()) + 1};
  WatchedBody Result{
      {File.gaps().before(Whole.Begin), {}, Block::Inner},
      {File.gapAfter(Whole.Begin, Whole.End - 1), {}, Block::Tail},
      D.name("_as_proved")};
  if (std::optional<Decline> Refused =
          prepareArgument(U, File, Whole, D.Result))
    return *Refused;
  Result.Opening.Pieces = {
      definitionOfProved("HONE_IS_TEXT(text_,", stringOf(U, File, Whole), ")"),
      Piece::lines("HONE_WATCH_MEMBER(" + Result.Witness + ",")};
  Result.Closing.Pieces = {Piece::lines(")\n#undef HONE_PROVED")};
  D.assume({Assumption::Holds, Scope + Result.Witness + "()"});
  return Result;
}

OrDecline<WatchedBody> watchBody(const Draft &D, const FunctionDecl &Function,
                                 StringRef Suffix,
                                 std::optional<unsigned> Dispatch) {
  Unit &U = D.Writer.U;
  FileText File(U, Function.getLocation());
  const Stmt &Body = *Function.getBody();
  unsigned Open = *File.offsetOf(Body.getBeginLoc()),
           Close = *File.offsetOf(Body.getEndLoc()),
           Name = *File.offsetOf(Function.getLocation());
  WatchedBody Result{{File.gaps().beforeBody(Name, Open), {}, Block::Head},
                     {File.gapAfter(Name, Close), {}, Block::Tail}};
  if (D.Writer.Given.IsTransient) {
    Result.Closing.Pieces = {Piece::lines("}")};
    return Result;
  }
  if (std::optional<Decline> Refused =
          prepareArgument(U, File, {Open, Close + 1}, D.Result))
    return *Refused;
  std::string Text = Dispatch ? stringOf(U, File, {Open, *Dispatch}) +
                                    " HONE_DISPATCH " +
                                    stringOf(U, File, {*Dispatch, Close + 1})
                              : stringOf(U, File, {Open, Close + 1});
  Result.Witness = D.Writer.nameFor(D.About, Function.getName() + Suffix);
  // In an expression, so that a new `#pragma` in the text is an error. GCC
  // would otherwise move it in front of the macro.
  Result.Opening.Pieces = {
      definitionOfProved("HONE_WITNESS(" + Result.Witness + ", text_,",
                         "({ " + Text + " })", ")"),
      Piece::lines("__extension__ HONE_WATCH(({", 1)};
  Result.Closing.Pieces = {Piece::lines("}));", 1),
                           Piece::lines("}\n#undef HONE_PROVED")};
  D.assume({Assumption::Holds, "HONE_UNEDITED(" + Result.Witness + ")"});
  return Result;
}

} // namespace hone
