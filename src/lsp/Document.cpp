#include "lsp/Document.h"

#include "edit/Fixes.h"

#include "edit/UnifiedDiff.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hone::lsp {

static TextIndex::Point pointFrom(const JSON &Position) {
  auto Number = [&](const char *Key) {
    return unsigned(std::clamp<double>(Position.at(Key), 0, INT_MAX));
  };
  return {Number("line"), Number("character")};
}

static JSON rangeOf(const TextIndex &Index, size_t Offset, size_t Length) {
  auto PositionOf = [&](size_t At) {
    auto [Line, Column] = Index.pointOf(At);
    return JSON{{"line", Line}, {"character", Column}};
  };
  return {{"start", PositionOf(Offset)}, {"end", PositionOf(Offset + Length)}};
}

void Document::change(const JSON &Change) {
  size_t Begin = 0, End = Text.size();
  if (Change.contains("range")) {
    TextIndex Index(Text, Counted);
    Begin = Index.offsetOf(pointFrom(Change.at("range").at("start")));
    End = std::max(Begin,
                   Index.offsetOf(pointFrom(Change.at("range").at("end"))));
  }
  Text.replace(Begin, End - Begin, Change.at("text").get<std::string>());
}

static std::optional<std::string> toLatin1(StringRef Text) {
  std::wstring Wide;
  if (!ConvertUTF8toWide(Text, Wide) ||
      any_of(Wide, [](wchar_t C) { return C > UCHAR_MAX; }))
    return std::nullopt;
  return std::string(Wide.begin(), Wide.end());
}

static std::string fromLatin1(StringRef Bytes) {
  std::string Text;
  convertWideToUTF8(std::wstring(Bytes.bytes_begin(), Bytes.bytes_end()), Text);
  return Text;
}

Document::Encoding Document::encoding() const {
  if (json::isUTF8(Sources()[Path].Text.value_or("")))
    return UTF8;
  return toLatin1(Text) ? Latin1 : Unknown;
}

std::string Document::saved() const {
  return encoding() == Latin1 ? *toLatin1(Text) : Text;
}

Expected<FileChange> Document::decoded(FileChange Change) const {
  Encoding Own = encoding();
  if (Own == Latin1)
    return FileChange{Path, fromLatin1(*Change.Before),
                      fromLatin1(*Change.After)};
  if (Own == Unknown &&
      any_of(lineEdits(*Change.Before, *Change.After),
             [](const Edit &Each) { return !isASCII(Each.Text); }))
    return createStringError("'" + Path +
                             "' is saved neither as UTF-8 nor as Latin-1; use "
                             "'hone rewrite -i'");
  return Change;
}

JSON Document::diagnostics() const {
  TextIndex Index(Text, Counted);
  std::string Saved = saved();
  JSON All = JSON::array();
  for (const auto &[At, Level, Message, Code] : Reviewed->Findings) {
    size_t Offset = Saved.size() == Text.size()
                        ? At
                        : fromLatin1(StringRef(Saved).take_front(At)).size();
    All.push_back(
        {{"range", rangeOf(Index, Offset, wordLengthAt(Text, Offset))},
         {"severity", int(Level) + 1},
         {"source", "hone"},
         {"message", Message}});
    if (!Code.empty())
      All.back()["code"] = Code;
  }
  return {{"uri", URI}, {"version", Version}, {"diagnostics", All}};
}

JSON Document::hover(const JSON &Parameters) const {
  std::string Saved = saved();
  TextIndex Index(Saved);
  unsigned Line = pointFrom(Parameters.at("position")).Line;
  std::vector<StringRef> Texts;
  for (const Tip &Each : concat<const Tip>(Reviewed->Tips, *Loops))
    if (StringRef Said = StringRef(Each.Text).rtrim();
        Index.lineOf(Each.Offset) == Line && !is_contained(Texts, Said))
      Texts.push_back(Said);
  if (Texts.empty())
    return nullptr;
  return {
      {"contents", {{"kind", "plaintext"}, {"value", join(Texts, "\n\n")}}}};
}

StringRef kindOf(const Action &Offered) {
  constexpr StringLiteral Kinds[] = {"quickfix", "source.fixAll.hone",
                                     "refactor.rewrite", "refactor.rewrite"};
  static_assert(std::size(Kinds) == Action::Share + 1);
  return Kinds[Offered.Kind];
}

JSON Document::commandFor(size_t Number) const {
  return {{"title", Reviewed->Actions[Number].Title},
          {"command", ApplyCommand},
          {"arguments", {URI, Stamp, Number}}};
}

std::vector<size_t> Document::actionsFor(const JSON &Parameters) const {
  std::string Saved = saved();
  TextIndex Index(Saved);
  unsigned First = pointFrom(Parameters.at("range").at("start")).Line,
           Last = pointFrom(Parameters.at("range").at("end")).Line;
  std::vector<std::string> Wanted;
  if (const JSON &Context = Parameters.at("context"); Context.contains("only"))
    Context.at("only").get_to(Wanted);

  std::vector<size_t> All;
  for (auto [Number, Each] : enumerate(Reviewed->Actions)) {
    bool IsNear = Each.Kind == Action::ApplyAll ||
                  any_of(Each.Spans, [&](const Span &Own) {
                    return Index.lineOf(Own.First) <= Last &&
                           First <= Index.lineOf(Own.Last);
                  });
    if (IsNear && (Wanted.empty() || any_of(Wanted, [&](StringRef Kind) {
                     return kindOf(Each).starts_with(Kind);
                   })))
      All.push_back(Number);
  }
  return All;
}

Expected<JSON> textEdits(const FileChange &Change, TextIndex::Unit Counted) {
  Expected<std::vector<Edit>> Edits = editsOf(Change);
  if (!Edits)
    return Edits.takeError();
  TextIndex Index(*Change.Before, Counted);
  JSON All = JSON::array();
  for (const Edit &Each : *Edits)
    All.push_back({{"range", rangeOf(Index, Each.Offset, Each.Length)},
                   {"newText", Each.Text}});
  return All;
}

} // namespace hone::lsp
