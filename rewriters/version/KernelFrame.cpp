// A kernel's text becomes a device function, which the kernel and its restrict
// version both call. A launcher chooses between the two on the host.
//
//   #define k(...) k(__VA_ARGS__) { k_device(y); } <the head of k_device>
//   __global__ void k(float *y) { <the author's text> }
//   #undef k
//   static __global__ void k_restrict(float *__restrict__ y) { k_device(y); }
//
// The macro also makes a string of the parameters. The launcher passes them by
// position, so it has to know if two of one type change places.

#include "hone/analyses/Directives.h"
#include "hone/rewriters/Marks.h"
#include "text/Naming.h"
#include "version/Head.h"
#include "version/Instantiations.h"
#include "version/Launcher.h"
#include "version/Watch.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

/// Blanks do not count in the comparison, so they are put where a formatter
/// cannot change them.
std::string parametersOf(StringRef Text) {
  std::string Line;
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  for (auto [Index, Each] : llvm::enumerate(Tokens)) {
    const RawToken *Last = Index ? &Tokens[Index - 1] : nullptr;
    if (Last && (Last->is(",") || (Last->Kind == RawToken::Word &&
                                   (Each.Kind == RawToken::Word ||
                                    Each.is("*") || Each.is("&")))))
      Line += ' ';
    Line += Each.Text;
  }
  return Line;
}

/// Whether the macro would apply to the kernel's own name alone.
std::optional<Decline> checkName(Unit &U, const reuse::FileText &File,
                                 const FunctionText &Text, const Place &Where) {
  const FunctionDecl &Kernel = Text.declaration();
  FunctionTypeLoc Type = Kernel.getFunctionTypeLoc();
  unsigned Close = *File.offsetOf(Type.getRParenLoc()),
           Brace = *File.offsetOf(Kernel.getBody()->getBeginLoc()),
           Name = *File.offsetOf(Kernel.getLocation());
  if (tokenise(File[{Close, Brace}], Comments::Drop).size() > 1 ||
      tokenise(File[{Name, Close}], Comments::Drop)[1].Text != "(")
    return Decline{Reason::UnsupportedDeclaration, Where,
                   "something stands between its name and its body, apart "
                   "from the parameters"};
  std::vector<RawToken> Tokens =
      tokenise(File[{Brace, *File.offsetOf(Text.end())}], Comments::Drop);
  for (auto [Each, Next] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
    if (Each.is(Kernel.getName())
            ? Next.is("(")
            : Each.Kind == RawToken::Word &&
                  llvm::is_contained(wordsBehind(U, Each.Text),
                                     Kernel.getName()))
      return Decline{Reason::NamesItself,
                     U.placeOf(File.locationOf(Brace + Each.Offset)),
                     "something else here has the kernel's name"};
  if (isMacro(U, Kernel.getName()))
    return Decline{Reason::MacroDefinition, Where,
                   "its name is a macro elsewhere"};
  return std::nullopt;
}

/// The restrict version takes each pointer of a struct once more, and puts it
/// into a copy of the struct.
std::string callWithMembers(const Draft &D, const FunctionText &Text,
                            const std::string &Body, KernelClone &Clone,
                            std::string &Extra) {
  Unit &U = D.Writer.U;
  std::set<std::string> Names;
  std::vector<std::string> Arguments;
  for (unsigned I : llvm::seq(Text.declaration().getNumParams()))
    Arguments.push_back(Text.nameOf(I));
  std::string Statements;
  for (const Buffer *Each : D.Fast.RestrictedMembers) {
    StringRef Holder = Each->Holder->getName(),
              Member = Each->Member->getName();
    std::string &Copy = Arguments[Each->Holder->getFunctionScopeIndex()];
    if (Copy == Holder) {
      Copy = freshName(U, Holder + "_copy", Names);
      Statements += ("auto " + Copy + " = " + Holder + ";\n").str();
    }
    std::string Name = freshName(U, Holder + "_" + Member, Names);
    // nvcc's stub for a template would lose a qualifier on `decltype`.
    Extra += ", HONE_POINTEE(" + Each->Name + ") *__restrict__ " + Name;
    Statements += (Copy + "." + Member + " = " + Name + ";\n").str();
    Clone.ExtraArguments.push_back(Each->Name);
  }
  return Statements + Body + Text.templateArguments() + "(" +
         llvm::join(Arguments, ", ") + ");";
}

} // namespace

std::optional<Decline> frameKernel(const Draft &D, const FunctionText &Text) {
  Unit &U = D.Writer.U;
  const FunctionDecl &Kernel = Text.declaration();
  reuse::FileText File(U, Kernel.getLocation());
  if (std::optional<Decline> Refused = checkName(U, File, Text, D.About.Where))
    return Refused;

  std::string Name = D.About.Name, Body = D.name("_device"),
              SameParameters = D.name("_parameters");
  std::string Head = Text.templateHeader() +
                     "static __device__ __forceinline__ void " + Body + "(" +
                     Text.parameters() + ")";
  reuse::Extent Parentheses =
      *File.extentOf(Kernel.getFunctionTypeLoc().getParensRange());
  D.assume({Assumption::Holds, "HONE_DEVICE_OPTIMISED"});
  D.assume({Assumption::Holds, SameParameters + "()"});
  D.Result.Blocks = {
      {Text.gapBefore(),
       {{Head + ";"},
        Piece::lines(
            "/* Makes the kernel below call its own text, which its "
            "version calls too. */\n#define " +
            Name + "(...) " + Name + "(__VA_ARGS__) { " + Body +
            Text.templateArguments() + "(" + Text.arguments() +
            "); } \\\nHONE_PARAMETERS(" + SameParameters +
            ", #__VA_ARGS__, \\\n" +
            literalOf(parametersOf(stringOf(
                U, File, {Parentheses.Begin + 1, Parentheses.End - 1}))) +
            ") \\\n" + oneLineOf(Head))}}};

  Block After{Text.gapAfter(), {}, Block::Tail};
  if (!D.Fast.Changes.empty() && !D.Writer.Given.IsTransient) {
    OrDecline<WatchedBody> Frame = watchBody(D, Kernel, "_is_unedited");
    if (auto *Refused = std::get_if<Decline>(&Frame))
      return *Refused;
    auto &[Opening, Closing, Witness] = std::get<WatchedBody>(Frame);
    Opening.Pieces.insert(Opening.Pieces.begin(), Piece::lines("{"));
    D.Result.Blocks.push_back(Opening);
    After = Closing;
  }
  Guard Test = guardFunction(U, Text, D.name("_guard"), D.Fast.Needs, {});
  if (std::optional<Decline> Refused = checkAlike(U, Kernel, Test.Parameters))
    return Refused;

  KernelClone Clone{Text, D.name("_restrict"), {}, Test};
  for (const Premise &Each : D.Fast.Needs.front().OnEntry)
    if (const auto *Ignored = std::get_if<premise::Ignores>(&Each))
      Clone.IgnoredIndices = Ignored->Indices;
  std::string Extra, Call = callWithMembers(D, Text, Body, Clone, Extra);
  // nvcc's stub for a static kernel in an unnamed namespace draws warnings.
  Piece Fast{
      Text.head(Clone.Name, Kernel.isInAnonymousNamespace() ? "" : "static",
                D.Fast.Restricted, Extra) +
      " {\n" + (D.Fast.Changes.empty() ? Call : CloneHere.str()) + "\n}"};
  if (!D.Fast.Changes.empty())
    Fast.Copied = Text.body(D.Fast.Changes);
  llvm::append_values(After.Pieces,
                      Piece::lines("#undef " + Name + "\nHONE_QUIET"), Fast,
                      Piece{Test.Definition});
  D.Result.Blocks.push_back(After);
  D.Result.Entry = D.name(LauncherSuffix);
  D.Result.NeedsSites = true;

  const KernelUses &Uses = D.Writer.kernelUses();
  Candidate &Export = D.Writer.Exports.emplace_back(D.About.Rewrite, Name,
                                                    D.About.Where, D.Result);
  if (addExportedLauncher(U, Clone, Uses, *Export.Planned)) {
    Export.Planned->Blocks.back().Pieces.push_back(Piece::lines("HONE_LOUD"));
    D.fingerprint(*Export.Planned);
  } else {
    Export.Planned.reset();
    Export.Declined = Decline{Reason::NoLaunch};
  }
  addLauncher(U, Clone, Uses, D.Result, D.About.Warnings);
  D.Result.Blocks.back().Pieces.push_back(Piece::lines("HONE_LOUD"));
  return std::nullopt;
}

} // namespace hone
