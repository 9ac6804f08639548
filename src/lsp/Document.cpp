#include "lsp/Document.h"

#include "edit/Fixes.h"

#include "llvm/ADT/StringExtras.h"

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

JSON Document::diagnostics() const {
  TextIndex Index(Text, Counted);
  JSON All = JSON::array();
  for (const auto &[Offset, Level, Message, Code] : Reviewed->Findings) {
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
  TextIndex Index(Text, Counted);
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

JSON Document::actions(const JSON &Parameters) const {
  TextIndex Index(Text, Counted);
  unsigned First = pointFrom(Parameters.at("range").at("start")).Line,
           Last = pointFrom(Parameters.at("range").at("end")).Line;
  std::vector<std::string> Wanted;
  if (const JSON &Context = Parameters.at("context"); Context.contains("only"))
    Context.at("only").get_to(Wanted);

  JSON All = JSON::array();
  for (auto [Number, Each] : enumerate(Reviewed->Actions)) {
    constexpr StringLiteral Kinds[] = {"quickfix", "source.fixAll.hone",
                                       "refactor.rewrite", "refactor.rewrite"};
    static_assert(std::size(Kinds) == Action::Share + 1);
    bool IsNear = Each.Kind == Action::ApplyAll ||
                  any_of(Each.Spans, [&](const Span &Own) {
                    return Index.lineOf(Own.First) <= Last &&
                           First <= Index.lineOf(Own.Last);
                  });
    if (IsNear && (Wanted.empty() || any_of(Wanted, [&](StringRef Kind) {
                     return Kinds[Each.Kind].starts_with(Kind);
                   })))
      All.push_back({{"title", Each.Title},
                     {"kind", Kinds[Each.Kind]},
                     {"command",
                      {{"title", Each.Title},
                       {"command", ApplyCommand},
                       {"arguments", {URI, Stamp, Number}}}}});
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
