#include "report/Diagnostics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>
#include <string>
#include <vector>

using namespace llvm;

namespace hone {
namespace {

constexpr size_t TabStop = 8;
constexpr size_t MinGutterWidth = 5;
constexpr size_t MaxSnippetWidth = 160;
constexpr StringRef Ellipsis = "...";

/// The line that holds some offset.
struct SourceLine {
  StringRef Text; ///< Without its line end.
  LineColumn Position;
};

SourceLine lineAt(StringRef Text, size_t Offset) {
  size_t Begin = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  Offset = std::clamp(Offset, Begin, Text.size());
  for (unsigned Line = 1;; ++Line) {
    size_t End = std::min(Text.find_first_of("\r\n", Begin), Text.size());
    size_t Next = End + (Text.substr(End).starts_with("\r\n") ? 2 : 1);
    if (Offset < Next)
      return {Text.slice(Begin, End),
              {Line, unsigned(std::min(Offset, End) - Begin + 1)}};
    Begin = Next;
  }
}

/// One character, or one invalid byte, as a terminal is to show it.
struct Glyph {
  std::string Shown;
  size_t Width;
  bool IsEscape = false;
};

Glyph escape(std::string Shown) {
  size_t Width = Shown.size();
  return {std::move(Shown), Width, /*IsEscape=*/true};
}

/// Removes the first character from \p Text.
Glyph takeGlyph(StringRef &Text) {
  const UTF8 *Begin = Text.bytes_begin(), *Next = Begin;
  UTF32 CodePoint = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &CodePoint,
                          strictConversion) != conversionOK) {
    Text = Text.drop_front();
    return escape("<" + toHex(ArrayRef(Begin, 1)) + ">");
  }
  StringRef Bytes = Text.take_front(Next - Begin);
  Text = Text.drop_front(Bytes.size());
  int Width = sys::unicode::columnWidthUTF8(Bytes);
  // Formatting characters can reverse the text that follows them.
  if (Width < 0 || sys::unicode::isFormatting(CodePoint))
    return escape(formatv("<U+{0:X-4}>", CodePoint));
  return {Bytes.str(), size_t(Width)};
}

/// A source line made ready for a terminal.
struct Snippet {
  std::vector<Glyph> Glyphs;
  size_t Caret = 0; ///< The index of a glyph, or one past the last.
};

Snippet layOut(const SourceLine &Line) {
  Snippet Result;
  size_t Width = 0;
  for (StringRef Rest = Line.Text; !Rest.empty();) {
    size_t ToTabStop = TabStop - Width % TabStop;
    Result.Glyphs.push_back(Rest.consume_front("\t")
                                ? Glyph{std::string(ToTabStop, ' '), ToTabStop}
                                : takeGlyph(Rest));
    Width += Result.Glyphs.back().Width;
    if (Line.Text.size() - Rest.size() < Line.Position.Column)
      ++Result.Caret;
  }
  return Result;
}

/// Cuts a long line down to the part around the caret.
void shorten(Snippet &Line) {
  std::vector<Glyph> &Glyphs = Line.Glyphs;
  size_t Begin = Line.Caret, End = Line.Caret, Width = 0;
  auto Fits = [&](const Glyph &Next, size_t Limit) {
    if (Width + Next.Width > Limit)
      return false;
    Width += Next.Width;
    return true;
  };
  // Each side gets half of the room, and what the other side leaves.
  while (End < Glyphs.size() && Fits(Glyphs[End], MaxSnippetWidth / 2))
    ++End;
  while (Begin > 0 && Fits(Glyphs[Begin - 1], MaxSnippetWidth))
    --Begin;
  while (End < Glyphs.size() && Fits(Glyphs[End], MaxSnippetWidth))
    ++End;

  const Glyph Cut{Ellipsis.str(), Ellipsis.size()};
  if (End < Glyphs.size()) {
    Glyphs.resize(End);
    Glyphs.push_back(Cut);
  }
  if (Begin > 0) {
    Glyphs.erase(Glyphs.begin(), Glyphs.begin() + Begin - 1);
    Glyphs.front() = Cut;
    Line.Caret -= Begin - 1;
  }
}

void printSnippet(raw_ostream &OS, const SourceLine &Source) {
  Snippet Line = layOut(Source);
  shorten(Line);

  std::string Number = std::to_string(Source.Position.Line);
  size_t GutterWidth = std::max(MinGutterWidth, Number.size() + 1);
  OS.indent(GutterWidth - Number.size()) << Number << " | ";
  for (const Glyph &Next : Line.Glyphs) {
    if (Next.IsEscape)
      (OS.reverseColor() << Next.Shown).resetColor();
    else
      OS << Next.Shown;
  }
  OS << '\n';

  OS.indent(GutterWidth) << " | ";
  for (const Glyph &Next : ArrayRef(Line.Glyphs).take_front(Line.Caret))
    OS.indent(Next.Width);
  OS.changeColor(raw_ostream::GREEN, /*Bold=*/true) << '^';
  OS.resetColor() << '\n';
}

std::pair<StringRef, raw_ostream::Colors> labelOf(Severity Level) {
  switch (Level) {
  case Severity::Error:
    return {"error", raw_ostream::RED};
  case Severity::Warning:
    return {"warning", raw_ostream::MAGENTA};
  case Severity::Remark:
    return {"remark", raw_ostream::BLUE};
  case Severity::Note:
    return {"note", raw_ostream::CYAN};
  }
  llvm_unreachable("unknown severity");
}

void printHeadline(raw_ostream &OS, StringRef Place, Severity Level,
                   StringRef Message, StringRef Code) {
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  OS << printable(Place) << ": ";
  auto [Label, Colour] = labelOf(Level);
  OS.changeColor(Colour, /*Bold=*/true) << Label << ": ";
  OS.resetColor();
  if (Level != Severity::Note)
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  OS << printable(Message, /*Kept=*/"\n\t");
  if (!Code.empty())
    OS << " [" << Code << ']';
  OS.resetColor() << '\n';
}

/// Writes what \p Print prints in one piece. Standard error has no buffer, and
/// in a parallel build other processes share it.
void printWhole(raw_ostream &OS, function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  raw_string_ostream Buffer(Text);
  Buffer.enable_colors(OS.colors_enabled());
  Print(Buffer);
  OS << Text;
}

} // namespace

LineColumn lineColumnOf(StringRef Text, size_t Offset) {
  return lineAt(Text, Offset).Position;
}

void printDiagnostic(raw_ostream &OS, Severity Level, StringRef Message,
                     StringRef Code, StringRef File, StringRef Text,
                     size_t Offset) {
  SourceLine Line = lineAt(Text, Offset);
  std::string Place =
      formatv("{0}:{1}:{2}", File, Line.Position.Line, Line.Position.Column);
  printWhole(OS, [&](raw_ostream &Buffer) {
    printHeadline(Buffer, Place, Level, Message, Code);
    if (!Text.empty())
      printSnippet(Buffer, Line);
  });
}

void printDiagnostic(raw_ostream &OS, Severity Level, StringRef Message,
                     StringRef Code, StringRef Place) {
  printWhole(OS, [&](raw_ostream &Buffer) {
    printHeadline(Buffer, Place, Level, Message, Code);
  });
}

std::string printable(StringRef Text, StringRef Kept) {
  std::string Shown;
  while (!Text.empty()) {
    if (isPrint(Text.front()) || Kept.contains(Text.front())) {
      Shown += Text.front();
      Text = Text.drop_front();
    } else {
      Shown += takeGlyph(Text).Shown;
    }
  }
  return Shown;
}

} // namespace hone
