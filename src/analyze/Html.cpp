// One page that needs no other file. It carries the JSON report and the sources
// as data, and the scripts in page/ draw it from those.

#include "analyze/Json.h"
#include "analyze/Wording.h"
#include "report/Diagnostics.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral Page =
#include "page.html.inc"
    ;
constexpr StringLiteral Style =
#include "page.css.inc"
    ;
constexpr StringLiteral TreeScript =
#include "tree.js.inc"
    ;
constexpr StringLiteral PageScript =
#include "page.js.inc"
    ;

void writeVerdict(json::OStream &Out, const LoopTraits &Loop) {
  Out.attribute("only_aliasing", onlyAliasingBlocks(Loop));
  Out.attributeArray("remarks", [&] {
    for (const std::string &Remark : remarksOn(Loop))
      Out.value(jsonString(Remark));
  });
}

void writeSource(json::OStream &Out, const Locator::File &File) {
  Out.attribute("file", jsonString(File.Name));
  Out.attributeArray("lines", [&] {
    for (StringRef Line : File.Lines)
      Out.value(printable(Line, /*Kept=*/"\t"));
  });
}

std::string dataOf(const AnalysisReport &Report) {
  std::string Data;
  raw_string_ostream OS(Data);
  json::OStream Out(OS);
  Locator Spots(Report.Files, Report.Root);
  Out.object([&] {
    Out.attribute("project", jsonString(sys::path::filename(Report.Root)));
    Out.attributeBegin("report");
    writeReport(Out, Report, Spots);
    Out.attributeEnd();
    Out.attributeBegin("rewrites");
    Out.rawValue(Report.Rewrites);
    Out.attributeEnd();
    Out.attributeArray("verdicts", [&] {
      for (const LoopTraits &Loop : Report.Found.Loops)
        Out.object([&] { writeVerdict(Out, Loop); });
    });
    Out.attributeArray("sources", [&] {
      for (const Locator::File &File : make_second_range(Spots.files()))
        Out.object([&] { writeSource(Out, File); });
    });
  });
  return Data;
}

/// In a script element only `<` can start markup, and JSON has it in strings
/// alone.
void printInScript(raw_ostream &OS, StringRef JSON) {
  for (char C : JSON) {
    if (C == '<')
      OS << "\\u003c";
    else
      OS << C;
  }
}

} // namespace

void printHTML(raw_ostream &OS, const AnalysisReport &Report) {
  auto [Head, AfterStyle] = Page.split("{{style}}");
  auto [Body, AfterData] = AfterStyle.split("{{data}}");
  auto [Between, Tail] = AfterData.split("{{script}}");
  OS << Head << Style << Body;
  printInScript(OS, dataOf(Report));
  OS << Between << TreeScript << PageScript << Tail;
}

} // namespace hone
