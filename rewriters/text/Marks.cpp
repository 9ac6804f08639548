#include "hone/rewriters/Marks.h"

#include "hone/analyses/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral Format = "2", OldFormat = "1";
/// In format 1 a function's dispatch had a marker of its own. It named no
/// rewrite, but a recursion's guard had this ending.
constexpr StringLiteral DispatchMarker = "/*hone:",
                        LoopsGuardSuffix = "_can_loop";

std::string checksumOf(ArrayRef<std::string> HeaderWords, StringRef Body) {
  return digestOf(join(HeaderWords, " ") +
                  withoutFormatting(Body, Comments::Keep));
}

std::string checksumOf(StringRef Statement) {
  return checksumOf({}, Statement).substr(0, 4);
}

/// Gives every line of \p Text but the first the file's line end.
std::string withLineEnds(StringRef Text, StringRef LineEnd) {
  std::string Result;
  for (char C : Text)
    if (C == '\n' && !StringRef(Result).ends_with("\r"))
      Result += LineEnd;
    else
      Result += C;
  return Result;
}

SmallVector<StringRef> wordsOf(const RawToken &Token) {
  SmallVector<StringRef> Words;
  if (Token.Kind == RawToken::Comment && Token.Text.starts_with("//"))
    SplitString(Token.Text.drop_front(2), Words);
  return Words;
}

bool isBlockMarker(const RawToken &Token, StringRef Which) {
  SmallVector<StringRef> Words = wordsOf(Token);
  return Words.size() >= 2 && Words[0] == "hone:" && Words[1] == Which;
}

class Reader {
public:
  explicit Reader(StringRef Text)
      : Text(Text), Tokens(tokenise(Text, Comments::Keep)) {}

  MarkedText run() {
    for (size_t I = 0; I < Tokens.size(); ++I) {
      if (Tokens[I].is(PragmaMacro) && !Tokens[I].InDirective)
        readPragma(I);
      if (Tokens[I].Kind != RawToken::Comment)
        continue;
      if (isBlockMarker(Tokens[I], "begin"))
        I = readBlock(I);
      else if (isBlockMarker(Tokens[I], "end"))
        fail(I, "'hone: end' has no 'hone: begin'");
      else if (Tokens[I].is(LaunchMarker.rtrim()) ||
               Tokens[I].Text.starts_with((SpacedLaunchMarker + "<").str()))
        readLaunch(I);
      else if (Tokens[I].Text.starts_with(DispatchMarker))
        I = readDispatch(I);
    }
    undoAll();
    return std::move(Result);
  }

private:
  size_t fail(size_t At, const Twine &Why) {
    Result.Errors.emplace_back(Tokens[At].Offset, Why.str());
    return At;
  }

  /// \p At moved back over the line break before it, if only blanks intervene.
  unsigned beforeLineBreak(unsigned At) const {
    StringRef Before = Text.take_front(At).rtrim(" \t");
    if (!Before.consume_back("\n"))
      return At;
    Before.consume_back("\r");
    return Before.size();
  }

  unsigned afterLineBreak(unsigned At) const {
    StringRef After = Text.drop_front(At).ltrim(" \t");
    After.consume_front("\r");
    return After.consume_front("\n") ? Text.size() - After.size() : At;
  }

  void add(Mark Found, size_t Marker, std::vector<Edit> Undo) {
    Found.FileOffset = Tokens[Marker].Offset;
    for (Edit &Each : Undo)
      Undos.emplace_back(std::move(Each), Result.Marks.size());
    Result.Marks.push_back(std::move(Found));
  }

  // A formatter may break the header into other lines, so it is read by words.
  size_t readBlock(size_t Begin) {
    std::vector<std::string> Words;
    StringRef Checksum;
    size_t I = Begin;
    for (; Checksum.empty() && I < Tokens.size() && !wordsOf(Tokens[I]).empty();
         ++I)
      for (StringRef Word : wordsOf(Tokens[I]))
        if (Word.consume_front("text="))
          Checksum = Word;
        else
          Words.push_back(Word.str());
    size_t End = I;
    while (End < Tokens.size() && !isBlockMarker(Tokens[End], "end") &&
           !isBlockMarker(Tokens[End], "begin"))
      ++End;
    if (End == Tokens.size() || isBlockMarker(Tokens[End], "begin"))
      return fail(Begin, "'hone: begin' has no 'hone: end'");

    Mark Found;
    StringRef Version, Placement;
    for (StringRef Word : drop_begin(Words, 2)) {
      auto [Key, Value] = Word.split('=');
      if (Word.starts_with("--"))
        Found.Header.Options.push_back(Word.str());
      else if (Key == Word)
        (Found.Header.Rewrite.empty() ? Found.Header.Rewrite
                                      : Found.Header.Name) = Word;
      else if (Key == "format")
        Version = Value;
      else if (Key == "entry")
        Found.Header.Entry = Value;
      else if (Key == "source")
        Found.Header.Fingerprint = Value;
      else if (Key == "at")
        Placement = Value;
    }
    Found.IsOutdated = Version == OldFormat;
    if (Version != Format && !Found.IsOutdated) {
      fail(Begin, Version.empty() ? Twine("this block's header is damaged")
                                  : "this block has format " + Version +
                                        ", which needs a newer hone");
      return End;
    }
    Found.Body = Text.slice(Tokens[I - 1].end(), Tokens[End].Offset);
    Found.Edited = wordsOf(Tokens[End]).size() > 2 ||
                   Checksum != checksumOf(Words, Found.Body);
    LastBlock = Found.Header;
    add(std::move(Found), Begin, {extentOf(Begin, End, Placement)});
    return End;
  }

  /// A block owns the blank line and the line break that markBlock() added.
  Edit extentOf(size_t Begin, size_t End, StringRef Placement) const {
    unsigned From = Tokens[Begin].Offset, To = Tokens[End].end();
    if (Placement == "top") {
      From = Text.take_front(From).rtrim(" \t").size();
      To = afterLineBreak(afterLineBreak(To));
      return {From, To - From};
    }
    From = beforeLineBreak(From);
    if (Text.take_front(From).ends_with("\n"))
      From = beforeLineBreak(From);
    bool EndsLine = Begin > 0 && (Tokens[Begin - 1].InDirective ||
                                  (Tokens[Begin - 1].Text.starts_with("//") &&
                                   !isBlockMarker(Tokens[Begin - 1], "end")));
    if (Placement == "split" && !EndsLine)
      To = afterLineBreak(To);
    if (Placement != "space" || EndsLine)
      return {From, To - From};
    To = Text.size() - Text.drop_front(afterLineBreak(To)).ltrim(" \t").size();
    return {From, To - From, " "};
  }

  size_t nextCode(size_t I) const {
    do
      ++I;
    while (I < Tokens.size() && Tokens[I].Kind == RawToken::Comment);
    return I;
  }

  bool has(size_t I, StringRef Spelling) const {
    return I < Tokens.size() && Tokens[I].is(Spelling);
  }

  // A formatter may have broken it, or joined it to its neighbours.
  void readPragma(size_t Name) {
    std::optional<size_t> Close =
        has(Name + 1, "(") ? closerOf(Tokens, Name + 1) : std::nullopt;
    if (!Close || LastBlock.Entry.empty())
      return;
    auto Between = [&](size_t I) {
      return Text.slice(Tokens[I].end(), Tokens[I + 1].Offset);
    };
    unsigned From = Tokens[Name].Offset;
    size_t Previous = Name - 1;
    while (Tokens[Previous].Kind == RawToken::Comment &&
           !Between(Previous).contains('\n'))
      --Previous;
    std::vector<Edit> Undo{
        {From, Tokens[Name + 1].end() - From,
         ((Between(Previous).contains('\n') ? "#" : "\n#") + Between(Name) +
          (Between(Name + 1).empty() ? "pragma " : "pragma"))
             .str()}};
    for (size_t I = Name + 1; I < *Close; ++I)
      if (size_t Break = Between(I).find_first_of("\r\n");
          Break != StringRef::npos && !Between(I).contains('\\'))
        Undo.push_back({unsigned(Tokens[I].end() + Break), 0, " \\"});
    size_t Next = nextCode(*Close);
    bool EndsLine =
        Next == Tokens.size() ||
        Text.slice(Tokens[*Close].end(), Tokens[Next].Offset).contains('\n');
    Undo.push_back({Tokens[*Close].Offset, 1, EndsLine ? "" : "\n"});
    add({Mark::Pragma, LastBlock}, Name, std::move(Undo));
  }

  // /*hone*/ ns::k_launch<T>(grid, block)(arguments)
  // /*hone*/ ns::k_launch::cudaLaunchKernel(...)
  void readLaunch(size_t Marker) {
    size_t Name = nextCode(Marker);
    while (has(Name, "::") || has(nextCode(Name), "::"))
      Name = nextCode(Name);
    size_t Open = nextCode(Name);
    bool IsByApi = has(Name, LaunchApi) && Name > Marker + 2;
    Name -= IsByApi ? 2 : 0;
    StringRef Kernel =
        Name < Tokens.size() ? Tokens[Name].Text.rtrim("0123456789") : "";
    bool IsLauncher = Kernel.consume_back(LauncherSuffix);
    Mark Found{.Kind = Mark::Launch};
    unsigned From = Tokens[Marker].Offset;
    if (IsLauncher)
      Found.Header = {"restrict", Kernel.str(), Tokens[Name].Text.str()};
    if (IsLauncher && IsByApi)
      return add(Found, Marker, {{From, Tokens[Name + 2].Offset - From}});
    StringRef Chevrons = Tokens[Marker].Text.drop_back(2);
    if (!Chevrons.consume_front(SpacedLaunchMarker))
      Chevrons = "<<< >>>";
    while (IsLauncher && Open < Tokens.size() && !has(Open, ";")) {
      std::optional<size_t> Close =
          has(Open, "(") ? closerOf(Tokens, Open) : std::nullopt;
      if (Close && has(nextCode(*Close), "(")) {
        unsigned Suffix = Tokens[Name].Offset + Kernel.size();
        return add(
            Found, Marker,
            {{From, Tokens[Marker + 1].Offset - From},
             {Suffix, Tokens[Name].end() - Suffix},
             {Tokens[Open].Offset, 1, Chevrons.split('>').first.rtrim().str()},
             {Tokens[*Close].Offset, 1,
              Chevrons.substr(Chevrons.find('>')).str()}});
      }
      Open = nextCode(Close.value_or(Open));
    }
    fail(Marker, "no launch follows this marker");
  }

  // /*hone:1a2b*/ if (HONE_CHOOSE("f", f_guard(...))) { ... }
  // /*hone:1a2b*/ { int result; if (HONE_CHOOSE("f", f_table(...))) ... }
  size_t readDispatch(size_t Marker) {
    std::optional<size_t> Test, Last;
    bool IsBlock = has(Marker + 1, "{");
    if (IsBlock)
      Last = closerOf(Tokens, Marker + 1);
    if (has(Marker + 1, "if") && has(Marker + 2, "("))
      Test = closerOf(Tokens, Marker + 2);
    if (Test && has(nextCode(*Test), "{"))
      Last = closerOf(Tokens, nextCode(*Test));
    // A formatter may remove the braces around one statement.
    if (Test && has(nextCode(*Test), "return"))
      for (size_t I = *Test; I < Tokens.size() && !Last; ++I)
        if (Tokens[I].is(";"))
          Last = I;
    if (!Last)
      return fail(Marker, "no dispatch follows this marker");

    Mark Found{.Kind = Mark::Dispatch, .IsOutdated = true};
    for (size_t I = Marker; I < *Last && Found.Header.Entry.empty(); ++I) {
      if (!Tokens[I].is(",") || Tokens[I - 1].Kind != RawToken::Literal)
        continue;
      StringRef Entry = Tokens[I + 1].Text;
      bool IsLoops =
          IsBlock || Entry.rtrim("0123456789").ends_with(LoopsGuardSuffix);
      Found.Header = {IsLoops ? "recursion" : "restrict",
                      Tokens[I - 1].Text.trim('"').str(), Entry.str()};
    }
    unsigned From = Tokens[Marker].Offset, To = Tokens[*Last].end();
    Found.Edited =
        has(nextCode(*Last), "else") ||
        Tokens[Marker].Text.drop_front(DispatchMarker.size()).drop_back(2) !=
            checksumOf(Text.slice(Tokens[Marker].end(), To));
    if (beforeLineBreak(From) != From && afterLineBreak(To) != To)
      From = beforeLineBreak(From);
    else if (Text.take_front(From).ends_with(" "))
      --From;
    add(std::move(Found), Marker, {{From, To - From}});
    return *Last;
  }

  void undoAll() {
    stable_sort(Undos, [](auto &A, auto &B) {
      return A.first.Offset < B.first.Offset;
    });
    unsigned Done = 0;
    for (auto &[Undo, Owner] : Undos) {
      // Adjacent blocks may both claim the line break between them.
      unsigned From = std::max(Undo.Offset, Done),
               To = Undo.Offset + Undo.Length;
      if (To < Done || !Text.slice(Undo.Offset, From).trim().empty()) {
        Result.Errors.emplace_back(Result.Marks[Owner].FileOffset,
                                   "this marker claims the text of another");
        To = std::max(To, Done);
      }
      Result.Original += Text.slice(Done, From);
      Result.Marks[Owner].Redo.push_back({unsigned(Result.Original.size()),
                                          unsigned(Undo.Text.size()),
                                          Text.slice(From, To).str()});
      Result.Original += Undo.Text;
      Done = To;
    }
    Result.Original += Text.drop_front(Done);
  }

  StringRef Text;
  std::vector<RawToken> Tokens;
  MarkedText Result;
  BlockHeader LastBlock;
  std::vector<std::pair<Edit, size_t>> Undos;
};

} // namespace

std::string digestOf(StringRef Text) {
  return toHex(SHA256::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true)
      .substr(0, 10);
}

// The generated text counts too, since it reflects what the sources leave out:
// template headers, default arguments, callees in system headers.
std::string fingerprintOf(const std::set<std::string> &Sources,
                          const Plan &Planned) {
  std::string All = join(Sources, "\n") + join(Planned.Options, " ");
  for (const Block &Each : Planned.Blocks)
    All += withoutFormatting(Each.text(), Comments::Drop);
  return digestOf(All);
}

unsigned MarkedText::fileOffsetOf(unsigned Offset) const {
  unsigned Moved = Offset;
  for (const Mark &Each : Marks)
    for (const Edit &Change : Each.Redo)
      if (Change.Offset + Change.Length <= Offset)
        Moved += Change.Text.size() - Change.Length;
  return Moved;
}

bool mayHaveMarks(StringRef Text) {
  return Text.contains("hone:") || Text.contains("/*hone");
}

MarkedText readMarks(StringRef Text) {
  if (!mayHaveMarks(Text))
    return {Text.str()};
  return Reader(Text).run();
}

Edit markBlock(const BlockHeader &Header, StringRef Body, const Gap &At,
               StringRef LineEnd, bool IsTight) {
  std::vector<std::string> Title{"hone:", "begin", Header.Rewrite};
  if (!Header.Name.empty())
    Title.push_back(Header.Name);
  append_range(Title, Header.Options);
  std::vector<std::string> Fields{("format=" + Format).str()};
  if (!Header.Entry.empty())
    append_values(Fields, "entry=" + Header.Entry,
                  "source=" + Header.Fingerprint);
  if (At.Kind != Gap::LineEnd)
    Fields.emplace_back(At.Kind == Gap::Top     ? "at=top"
                        : At.Kind == Gap::Split ? "at=split"
                                                : "at=space");
  Fields.push_back(
      "text=" +
      checksumOf(to_vector(concat<std::string>(Title, Fields)), Body));

  constexpr size_t Columns = 80;
  std::string Comment = At.Indent + "//", Line = Comment;
  std::string Marked = Comment + " " + join(Title, " ") + "\n";
  for (const std::string &Field : Fields) {
    if (Line != Comment && Line.size() + 1 + Field.size() > Columns)
      Marked += std::exchange(Line, Comment) + "\n";
    Line += " " + Field;
  }
  Marked += Line + "\n" + Body.rtrim().str() + "\n" + Comment + " hone: end";
  Marked = At.Kind == Gap::Top ? Marked + "\n\n"
                               : (IsTight ? "\n" : "\n\n") + Marked;
  if (At.Kind == Gap::Split || At.Kind == Gap::Space)
    Marked += "\n" + (At.Kind == Gap::Space ? At.Indent : "");
  return {At.Offset, At.Kind == Gap::Space, withLineEnds(Marked, LineEnd)};
}

// Every blank is kept but the usual one, so that the bytes can come back.
std::vector<Edit> respellPragma(StringRef Text, ArrayRef<RawToken> Directive) {
  unsigned From = Directive[0].Offset, To = Directive[1].end();
  To += Text.slice(To, Directive[2].Offset) == " ";
  return {
      {From, To - From,
       (PragmaMacro + Text.slice(Directive[0].end(), Directive[1].Offset) + "(")
           .str()},
      {Directive.back().end(), 0, ")"}};
}

} // namespace hone
