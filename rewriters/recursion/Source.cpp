#include "recursion/Source.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {

std::string Signature::declaration() const {
  return "(" + (Parameters.empty() ? "void" : llvm::join(Parameters, ", ")) +
         ")";
}

std::string Signature::call() const {
  return "(" + llvm::join(Arguments, ", ") + ")";
}

Source::Source(Unit &U, const FunctionText &Entry, const Solution &Found)
    : U(U), Entry(Entry), Found(Found), Code(*Found.Code),
      File(U, Entry.declaration().getLocation()) {
  for (const FunctionDecl *Each : llvm::concat<const FunctionDecl *const>(
           Code.Calls.Functions, Code.Calls.Helpers))
    if (auto Whole = File.extentOf(Each->getSourceRange()))
      Taken.merge(wordsOf(U, File[*Whole], /*Expanded=*/true));
  Taken.merge(wordsOf(U, Entry.templateArguments(), /*Expanded=*/false));
  if (Entry.declaration().isCXXInstanceMember()) {
    Object = {(ObjectType + " " + ObjectName).str(), ObjectName.str()};
    findUsesOfObject();
  }
}

void Source::refuse(Reason Why, SourceLocation At, const Twine &Text) {
  if (!Refusal)
    Refusal = {Why, U.placeOf(At), Text.str()};
}

std::string Source::freshLocal(const Twine &Wanted) {
  return localName(U, Wanted, Taken);
}

Edit Source::replace(SourceRange Tokens, std::string Text) {
  std::optional<reuse::Extent> Part = File.extentOf(Tokens);
  if (!Part)
    refuse(Reason::MacroDefinition, Tokens.getBegin(),
           "a macro writes part of this");
  return Part ? Edit{Part->Begin, Part->End - Part->Begin, std::move(Text)}
              : Edit();
}

std::string Source::copy(reuse::Extent Part, std::vector<Edit> Edits) {
  for (const Edit &Use : ObjectEdits)
    if (Use.Offset >= Part.Begin && Use.Offset < Part.End &&
        llvm::none_of(
            Edits,
            [&](const Edit &Each) {
              return Each.Offset <= Use.Offset &&
                     Use.Offset < Each.Offset + Each.Length;
            }))
      Edits.push_back(Use);
  std::ranges::stable_sort(Edits, {}, [](const Edit &Each) {
    return std::pair(Each.Offset, Each.Length > 0);
  });
  Edits.erase(llvm::unique(Edits), Edits.end());
  unsigned Done = Part.Begin;
  for (Edit &Each : Edits) {
    if (Each.Offset < Done || Each.Offset + Each.Length > Part.End)
      refuse(Reason::MacroDefinition, File.locationOf(Part.Begin),
             "a macro writes part of this");
    Done = Each.Offset + Each.Length;
    Each.Offset -= Part.Begin;
  }
  return Refusal ? "" : applyEdits(File[Part], std::move(Edits));
}

std::string Source::textOf(SourceRange Tokens, std::vector<Edit> Edits) {
  Edit Whole = replace(Tokens, "");
  return copy({Whole.Offset, Whole.Offset + Whole.Length}, std::move(Edits));
}

std::string Source::textOf(const Stmt &S, std::vector<Edit> Edits) {
  return textOf(S.getSourceRange(), std::move(Edits));
}

Edit Source::redirect(const CallExpr &Call, const std::string &To,
                      const std::string &First) {
  std::string Front =
      (First.empty() ? "" : First + ", ") + (Object ? Object->Name + ", " : "");
  Edit Name = replace(Call.getCallee()->getSourceRange(),
                      To + Entry.templateArguments() + "(" + Front);
  ArrayRef<RawToken> After = File.gaps().tokensFrom(Name.Offset + Name.Length);
  if (After.empty() || !After.front().is("(") ||
      llvm::any_of(Call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>) ||
      (Call.getCallee()->getBeginLoc().isMacroID() &&
       !U.sources().isMacroArgExpansion(Call.getCallee()->getBeginLoc())))
    refuse(Reason::MacroDefinition, Call.getBeginLoc(),
           "a macro or a default writes part of this call");
  else
    Name.Length = After.front().end() - Name.Offset;
  return Name;
}

std::string Source::statementOf(const Stmt &S, std::vector<Edit> Edits) {
  std::optional<unsigned> Begin = File.beginOf(S), Last = File.lastTokenOf(S);
  std::string Comment;
  if (Begin) {
    ArrayRef<RawToken> Before = File.gaps().tokensBefore(*Begin);
    for (; Before.size() > 1 && Before.back().Kind == RawToken::Comment &&
           File.gaps().lineBreaksBetween(Before.end()[-2].end(),
                                         Before.back().Offset);
         Before = Before.drop_back())
      Comment = Before.back().Text.rtrim().str() + "\n" + Comment;
  }
  if (isa<Expr>(S))
    return Comment + textOf(S, std::move(Edits)) + ";\n";
  if (!Begin || !Last) {
    refuse(Reason::MacroDefinition, S.getBeginLoc(),
           "a macro writes part of this");
    return "";
  }
  return Comment +
         copy({*Begin, File.gaps().tokensFrom(*Last).front().end()},
              std::move(Edits)) +
         "\n";
}

// A macro's use becomes a typedef of that name, so that it is printed as such.
QualType Source::asWritten(TypeLoc Type) {
  ASTContext &AST = U.ast();
  if (auto Qualified = Type.getAs<QualifiedTypeLoc>())
    return AST.getQualifiedType(asWritten(Qualified.getUnqualifiedLoc()),
                                Type.getType().getLocalQualifiers());
  if (Type.getAs<ParenTypeLoc>())
    return asWritten(Type.getNextTypeLoc());
  if (Type.getAs<PointerTypeLoc>())
    return AST.getPointerType(asWritten(Type.getNextTypeLoc()));
  if (Type.getAs<LValueReferenceTypeLoc>())
    return AST.getLValueReferenceType(asWritten(Type.getNextTypeLoc()));
  if (Type.getNextTypeLoc() ||
      (Type.getBeginLoc().isFileID() && Type.getEndLoc().isFileID()))
    return Type.getType();
  StringRef Text = Lexer::getSourceText(
      CharSourceRange::getTokenRange(Type.getSourceRange()), U.sources(),
      AST.getLangOpts());
  if (Text.empty()) {
    refuse(Reason::MacroDefinition, Type.getBeginLoc(),
           "a macro writes part of this type");
    return Type.getType();
  }
  return AST.getTypedefType(ElaboratedTypeKeyword::None, std::nullopt,
                            AST.buildImplicitTypedef(Type.getType(), Text));
}

static const VarDecl *patternOf(const VarDecl &Variable) {
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  const FunctionDecl *Pattern =
      Owner ? Owner->getTemplateInstantiationPattern() : nullptr;
  if (!Pattern)
    return &Variable;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable))
    return Pattern->getParamDecl(Parameter->getFunctionScopeIndex());
  for (const Decl *Each : Pattern->decls())
    if (isa<VarDecl>(Each) && Each->getLocation() == Variable.getLocation() &&
        !cast<VarDecl>(Each)->getType()->getContainedDeducedType())
      return cast<VarDecl>(Each);
  return &Variable;
}

QualType Source::typeOf(const VarDecl &Variable) {
  const VarDecl &Spelled = *patternOf(Variable);
  if (Spelled.getType()->getContainedDeducedType())
    return Spelled.getType();
  TypeLoc Type = Spelled.getTypeSourceInfo()->getTypeLoc();
  if (!isa<ParmVarDecl>(Spelled) || !Type.getType()->isArrayType())
    return asWritten(Type);
  auto Decayed = Type.getUnqualifiedLoc().getAs<ArrayTypeLoc>();
  return Decayed ? U.ast().getPointerType(asWritten(Decayed.getElementLoc()))
                 : Spelled.getType();
}

QualType Source::resultType() {
  const FunctionDecl &Function = Entry.declaration();
  return (Function.getDeclaredReturnType()->getContainedDeducedType()
              ? Function.getReturnType()
              : asWritten(Function.getFunctionTypeLoc().getReturnLoc()))
      .getUnqualifiedType();
}

// Most attributes would be wrong: they name parameters, or promise purity.
bool Source::mentionsAttribute(std::initializer_list<StringRef> Wanted) {
  return llvm::any_of(wordsOf(U, Entry.specifiers(), /*Expanded=*/true),
                      [&](StringRef Word) {
                        return llvm::is_contained(Wanted, Word.trim('_'));
                      });
}

bool Source::hasOwnOptions() {
  return mentionsAttribute({"target", "optimize"});
}

std::string Source::specifiers() {
  if (!hasOwnOptions())
    return "static " + resultDeclarator("") + " ";
  if (mentionsAttribute({"const", "pure", "nonnull", "access", "alloc_size",
                         "alloc_align", "format"}))
    refuse(Reason::UnsupportedDeclaration, Entry.begin(),
           "its loops can neither keep nor drop its attributes");
  return Entry.specifiers();
}

std::string Source::declarator(QualType Type, StringRef Name) {
  // The length of a row would be written as today's number.
  if (QualType Pointee = Type->getPointeeType();
      !Pointee.isNull() && Pointee->isArrayType() &&
      !Pointee->getAs<TypedefType>() && !Type->getAs<TypedefType>())
    refuse(Reason::UnsupportedRecursion, Entry.declaration().getLocation(),
           "the loops cannot declare a pointer to rows");
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Type.print(OS, U.ast().getPrintingPolicy(), Name);
  return Text;
}

std::string Source::resultDeclarator(StringRef Name) {
  return declarator(resultType(), Name);
}

Signature Source::signature() const {
  Signature Result;
  if (Object)
    Result.add(Object->Declaration, Object->Name);
  for (unsigned I : llvm::seq(Entry.declaration().getNumParams()))
    Result.add(Entry.parameter(I), Entry.nameOf(I));
  return Result;
}

Signature
Source::signatureFor(const std::set<std::string> &Used,
                     llvm::function_ref<std::string(unsigned)> Declare) {
  unsigned Count = Entry.declaration().getNumParams();
  std::set<std::string> Needed = Used;
  for (unsigned I = Count; I-- > 0;)
    if (Needed.contains(Entry.nameOf(I)))
      Needed.merge(wordsOf(U, Entry.parameter(I), /*Expanded=*/true));
  Signature Result;
  if (Object) {
    Result.add(Object->Declaration, Object->Name);
    Result.Unused = "(void)" + Object->Name + ";\n";
  }
  for (unsigned I = 0; I < Count; ++I) {
    if (Needed.contains(Entry.nameOf(I)))
      Result.add(Declare(I), Entry.nameOf(I));
    if (Needed.contains(Entry.nameOf(I)) && !Used.contains(Entry.nameOf(I)))
      Result.Unused += "(void)" + Entry.nameOf(I) + ";\n";
  }
  return Result;
}

} // namespace hone::recursion
