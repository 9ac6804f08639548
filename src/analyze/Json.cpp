// Streams the report: as a tree of values it would take longer to build than
// the analysis does.

#include "analyze/Json.h"

#include "analyze/Wording.h"

using namespace llvm;

namespace hone {
namespace {

class Writer {
public:
  Writer(json::OStream &Out, const AnalysisReport &Report, Locator &Spots)
      : Out(Out), Report(Report), Spots(Spots) {}

  void write() {
    Out.attribute("schema", 1);
    objects("loops", Report.Found.Loops);
    objects("functions", Report.Found.Functions);
    objects("recursions", Report.Found.Recursions);
    objects("errors", Report.Errors);
  }

private:
  void text(StringRef Key, StringRef Text) {
    Out.attribute(Key, jsonString(Text));
  }

  void texts(StringRef Key, ArrayRef<std::string> Texts) {
    Out.attributeArray(Key, [&] {
      for (const std::string &Each : Texts)
        Out.value(jsonString(Each));
    });
  }

  template <typename Range> void objects(StringRef Key, const Range &Values) {
    Out.attributeArray(Key, [&] {
      for (const auto &Each : Values)
        Out.object([&] { write(Each); });
    });
  }

  void write(const Spot &At) {
    text("file", At.File);
    if (!At.Line)
      return;
    Out.attribute("line", At.Line);
    Out.attribute("column", At.Column);
  }

  void write(const Place &Where) { write(Spots.spotOf(Where)); }

  void write(const Problem &Error) {
    write(Spots.spotOf(Error.Where));
    text("message", Error.Text);
  }

  void write(const Reduction &Reduced) {
    text("name", Reduced.Name);
    text("op", Reduced.Operator);
    Out.attribute("reorders_floats", Reduced.ReordersFloats);
  }

  void write(const Induction &Counter) {
    text("name", Counter.Name);
    Out.attribute("step", Counter.Step);
  }

  void write(const Dependence::Access &Access) {
    write(Access.Where);
    text("location", Access.Location);
    if (!Access.Callee.empty())
      text("callee", Access.Callee);
  }

  void write(const Dependence &Conflict) {
    text("name", Conflict.Name);
    text("kind", nameOf(Conflict.Kind));
    Out.attribute("distance", Conflict.Distance);
    Out.attribute("certain", Conflict.Certain);
    if (!Conflict.Alias.empty())
      text("alias", Conflict.Alias);
    Out.attributeObject("earlier", [&] { write(Conflict.Earlier); });
    Out.attributeObject("later", [&] { write(Conflict.Later); });
  }

  void write(const Obstacle &InTheWay) {
    text("code", InTheWay.Code);
    text("message", InTheWay.Text);
    write(InTheWay.Where);
  }

  void write(const Proviso &Needed) {
    constexpr StringLiteral Kinds[] = {"apart", "rows", "differ", "holds"};
    text("kind", Kinds[Needed.Kind]);
    text(Needed.Kind == Proviso::Holds ? "test" : "name", Needed.Name);
    if (Needed.Kind == Proviso::Apart)
      text("other", Needed.Other);
  }

  void write(const LoopTraits &Loop) {
    write(Loop.Where);
    text("function", Loop.Function);
    Out.attribute("depth", Loop.Depth);
    if (std::optional<Share> Time = Report.timeOf(Loop)) {
      Out.attribute("share", Time->Part);
      Out.attribute("share_is_upper_bound", Time->IsUpperBound);
    }
    Out.attribute("parallel", Loop.isParallel());
    objects("parallel_if", Loop.Provisos);
    texts("private", Loop.Private);
    texts("firstprivate", Loop.FirstPrivate);
    texts("lastprivate", Loop.LastPrivate);
    texts("threadprivate", Loop.ThreadPrivate);
    objects("reduction", Loop.Reductions);
    objects("induction", Loop.Inductions);
    objects("dependences", Loop.Dependences);
    objects("obstacles", Loop.Obstacles);
    Out.attribute("directive", Loop.Directive.empty()
                                   ? json::Value(nullptr)
                                   : jsonString(Loop.Directive));
    if (!Loop.Provisos.empty() && !Loop.ConditionalDirective.empty())
      text("conditional_directive", Loop.ConditionalDirective);
    texts("notes", Loop.Notes);
  }

  /// Accesses are most of the report. So a location's share one line, and name
  /// their file only if it is not the function's.
  void writeAccesses(raw_ostream &OS, ArrayRef<Place> Accesses) {
    json::OStream Line(OS);
    Line.array([&] {
      for (const Place &Each : Accesses)
        Line.object([&] {
          Spot At = Spots.spotOf(Each);
          if (Each.File != FunctionFile)
            Line.attribute("file", jsonString(At.File));
          if (At.Line) {
            Line.attribute("line", At.Line);
            Line.attribute("column", At.Column);
          }
        });
    });
  }

  void write(const AliasNode::Entry &Entry) {
    text("name", Entry.Name);
    Out.attribute("size", Entry.Size);
    Out.attributeBegin("accesses");
    Out.rawValue([&](raw_ostream &OS) { writeAccesses(OS, Entry.Accesses); });
    Out.attributeEnd();
  }

  void write(const AliasNode &Node) {
    text("kind", nameOf(Node.Kind));
    objects("locations", Node.Entries);
    objects("children", Node.Children);
  }

  void write(const FunctionTraits &Function) {
    text("name", Function.Name);
    write(Function.Where);
    FunctionFile = Function.Where.File;
    Out.attributeObject("alias_tree", [&] { write(Function.Aliases); });
  }

  void write(const RecursionTraits &Recursion) {
    text("name", Recursion.Name);
    write(Recursion.Where);
    texts("cycle", Recursion.Cycle);
    texts("helpers", Recursion.Helpers);
    if (const std::optional<Decline> &Why = Recursion.Declined)
      return Out.attributeObject("reason", [&] {
        text("code", infoOf(Why->Why).Code);
        text("message", Why->Text);
        write(Why->Where);
      });
    texts("control", Recursion.Control);
    text("family", Recursion.Family);
    texts("model", Recursion.Model);
    texts("guard", Recursion.Guard);
  }

  json::OStream &Out;
  const AnalysisReport &Report;
  Locator &Spots;
  StringRef FunctionFile;
};

} // namespace

json::Value jsonString(StringRef Text) {
  if (json::isUTF8(Text))
    return Text;
  return json::fixUTF8(Text);
}

void writeReport(json::OStream &Out, const AnalysisReport &Report,
                 Locator &Spots) {
  Out.object([&] { Writer(Out, Report, Spots).write(); });
}

void printJSON(raw_ostream &OS, const AnalysisReport &Report) {
  Locator Spots(Report.Files, Report.Root);
  json::OStream Out(OS, /*IndentSize=*/2);
  writeReport(Out, Report, Spots);
  OS << '\n';
}

} // namespace hone
