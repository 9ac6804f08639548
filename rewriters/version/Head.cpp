#include "version/Head.h"

#include "text/Naming.h"
#include "version/Watch.h"

using namespace clang;

namespace hone {

std::string oneLineOf(StringRef Text) {
  std::string Line;
  unsigned Done = 0;
  for (const RawToken &Each : tokenise(Text, Comments::Drop)) {
    Line += (Each.Offset > Done ? " " : "") + Each.Text.str();
    Done = Each.end();
  }
  return Line;
}

OrDecline<WatchedHead> watchHead(const Draft &D, const FunctionText &Text,
                                 StringRef Attribute) {
  Unit &U = D.Writer.U;
  const FunctionDecl &Function = Text.declaration();
  reuse::FileText File(U, Function.getLocation());
  std::string Name = Function.getNameAsString();
  reuse::Extent Parentheses =
      *File.extentOf(Function.getFunctionTypeLoc().getParensRange());
  bool HasDefaults =
      llvm::any_of(Function.parameters(), [](const ParmVarDecl *Each) {
        return Each->hasDefaultArg() && !Each->hasInheritedDefaultArg();
      });
  unsigned AfterName = *File.offsetOf(Function.getLocation()) + Name.size();
  if (isMacro(U, Name) || Function.getQualifier() ||
      (HasDefaults && Function.isTemplated()) ||
      !File[{AfterName, Parentheses.Begin}].trim().empty())
    return Decline{
        Reason::UnsupportedDeclaration, U.placeOf(Function.getLocation()),
        "a version could not notice a change to the parameters of '" + Name +
            "'"};

  std::string Witness = D.Writer.nameFor(D.About, Name + "_parameters");
  D.assume({Assumption::Holds, Witness + "()"});
  // A default may be given only once, and may be given last.
  std::string Prototype =
      Name + "(" +
      (HasDefaults ? oneLineOf(Text.parameters()) : "__VA_ARGS__") + ")" +
      oneLineOf(File[{Parentheses.End,
                      *File.offsetOf(Function.getBody()->getBeginLoc())}]);
  std::string Own = Text.head("@", Attribute);
  return WatchedHead{
      Piece::lines("HONE_QUIET\n#define " + Name + "(...) " + Prototype +
                   "; \\\nHONE_HEAD(" + Witness + ", #__VA_ARGS__, \\\n" +
                   literalOf(stringOf(
                       U, File, {Parentheses.Begin + 1, Parentheses.End - 1})) +
                   ") \\\n" + oneLineOf(Own.substr(0, Own.find('@'))) + " " +
                   Name + "(__VA_ARGS__)"),
      Piece::lines("#undef " + Name + "\nHONE_LOUD", 1), Witness};
}

} // namespace hone
