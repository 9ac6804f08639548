// The alias trees as one Graphviz graph, with a cluster for each function.

#include "analyze/Formats.h"
#include "analyze/Locator.h"
#include "report/Diagnostics.h"

using namespace llvm;

namespace hone {
namespace {

/// \p Text for a quoted label, where Graphviz obeys escapes and entities.
std::string escaped(StringRef Text) {
  std::string Label;
  for (char C : printable(Text)) {
    if (C == '"' || C == '\\')
      Label += '\\';
    Label += C;
    if (C == '&')
      Label += "amp;";
  }
  return Label;
}

void printLabel(raw_ostream &OS, const AliasNode &Node) {
  if (Node.Kind == AliasNode::Root)
    OS << "all memory\\l";
  for (const AliasNode::Entry &Entry : Node.Entries) {
    OS << escaped(Entry.Name);
    if (Entry.Size)
      OS << " (" << *Entry.Size << " B)";
    OS << "\\l";
  }
}

/// Numbers \p Node and those below it from \p Next on.
void printTree(raw_ostream &OS, const AliasNode &Node, unsigned &Next) {
  unsigned Number = Next++;
  bool IsUnknown = Node.Kind == AliasNode::Unknown;
  OS << "    n" << Number << " [label=\"";
  printLabel(OS, Node);
  OS << (IsUnknown ? "\", style=dotted];\n" : "\"];\n");
  for (const AliasNode &Child : Node.Children) {
    OS << "    n" << Number << " -> n" << Next
       << (IsUnknown ? " [style=dotted];\n" : ";\n");
    printTree(OS, Child, Next);
  }
}

} // namespace

void printDot(raw_ostream &OS, const AnalysisReport &Report) {
  Locator Spots(Report.Files, Report.Root);
  OS << "digraph aliases {\n"
        "  rankdir=LR;\n"
        "  node [shape=box, fontname=monospace];\n"
        "  edge [arrowhead=none];\n";
  unsigned Next = 0;
  for (const FunctionTraits &Function : Report.Found.Functions) {
    OS << "  subgraph cluster_" << Next << " {\n    label=\""
       << escaped(Function.Name) << "\\n"
       << escaped(Spots.spotOf(Function.Where).str()) << "\";\n";
    printTree(OS, Function.Aliases, Next);
    OS << "  }\n";
  }
  OS << "}\n";
}

} // namespace hone
