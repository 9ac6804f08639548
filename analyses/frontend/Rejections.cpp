#include "frontend/Rejections.h"

#include "frontend/ParseLog.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hone {
namespace {

/// The warnings with which Clang discards all or part of a directive.
constexpr diag::kind Discards[] = {
    diag::warn_acc_routine_unimplemented,
    diag::warn_acc_unsupported_extension_clause,
    diag::warn_omp_ctx_incompatible_property_for_selector,
    diag::warn_omp_ctx_incompatible_selector_for_set,
    diag::warn_omp_ctx_selector_without_properties,
    diag::warn_omp_declare_variant_ctx_not_a_property,
    diag::warn_omp_declare_variant_ctx_not_a_selector,
    diag::warn_omp_declare_variant_ctx_not_a_set,
    diag::warn_omp_extra_tokens_at_eol};

/// The identifiers of the pragma that \p PP is about to read.
std::vector<std::string> wordsAhead(const Preprocessor &PP) {
  // Lexer is the only kind of PreprocessorLexer; `__pragma` has none.
  // NOLINTNEXTLINE(*-static-cast-downcast)
  const auto *Current = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Current)
    return {};
  StringRef Buffer = Current->getBuffer();
  Lexer Raw(SourceLocation(), PP.getLangOpts(), Buffer.begin(),
            Current->getBufferLocation(), Buffer.end());
  Raw.setParsingPreprocessorDirective(true);
  std::vector<std::string> Words;
  Token Next;
  do {
    Raw.LexFromRawLexer(Next);
    if (Next.is(tok::raw_identifier))
      Words.push_back(Next.getRawIdentifier().str());
  } while (!Next.isOneOf(tok::eod, tok::eof));
  return Words;
}

} // namespace

/// Drops directives in the preprocessor, so that the text stays as it is.
class Rejections::Filter : public PPCallbacks {
public:
  Filter(Rejections &Owner, Preprocessor &PP, bool SkipAll)
      : Owner(Owner), PP(PP), Sources(PP.getSourceManager()), SkipAll(SkipAll) {
  }

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    PP.setPragmasEnabled(true);
    std::vector<std::string> Words = wordsAhead(PP);
    if (Words.empty() || (Words.front() != "omp" && Words.front() != "acc"))
      return;
    Loc = Sources.getExpansionLoc(Loc);
    Directive Found{
        placeOf(Loc), {}, std::move(Words), !Sources.isInSystemHeader(Loc)};
    while ((Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))).isValid())
      Found.Includes.push_back(placeOf(Loc));
    if (SkipAll || Owner.Dropped.contains(Found.Where)) {
      PP.DiscardUntilEndOfDirective();
      PP.setPragmasEnabled(false);
    }
    Owner.Seen.push_back(std::move(Found));
  }

private:
  Place placeOf(SourceLocation Loc) const {
    auto [ID, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    return {realPathOf(Sources, ID), Offset};
  }

  Rejections &Owner;
  Preprocessor &PP;
  const SourceManager &Sources;
  bool SkipAll;
};

Rejections::Body Rejections::Body::of(const FunctionDecl &Function,
                                      const Unit &U) {
  const Stmt *Code = Function.getBody();
  CharSourceRange Text = U.sources().getExpansionRange(
      Code ? Code->getSourceRange() : Function.getSourceRange());
  Body Result{U.placeOf(Text.getBegin()), U.placeOf(Text.getEnd())};
  if (Result.End.File != Result.Begin.File)
    Result.End = {Result.Begin.File, std::numeric_limits<unsigned>::max()};
  return Result;
}

bool Rejections::Body::holds(const Directive &D) const {
  return holds(D.Where) ||
         llvm::any_of(D.Includes, [&](const Place &At) { return holds(At); });
}

void Rejections::attach(CompilerInstance &Compiler, bool SkipAll) {
  Seen.clear();
  const LangOptions &Language = Compiler.getLangOpts();
  if (!Language.OpenMP && !Language.OpenACC)
    return;
  // -w silences warnings, but not remarks.
  for (diag::kind Each : Discards)
    Compiler.getDiagnostics().setSeverity(Each, diag::Severity::Remark, {});
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<Filter>(*this, PP, SkipAll));
}

void Rejections::locate(const Unit &U) {
  Bodies.clear();
  for (const FunctionDecl *Function : U.functions())
    Bodies.push_back(Body::of(*Function, U));
}

/// Clang complains in a directive or in the statement after it.
const Rejections::Directive *Rejections::lastBefore(const Place &At) const {
  for (const Directive &Each : llvm::reverse(Seen))
    if (Each.Where.File == At.File && Each.Where.Offset <= At.Offset)
      return &Each;
  return nullptr;
}

bool Rejections::dropFor(ArrayRef<Message> Errors) {
  size_t Before = Dropped.size();
  for (const auto &[Where, Text] : Errors) {
    const Directive *Culprit = lastBefore(Where);
    if (!Culprit || !Dropped.insert(Culprit->Where).second)
      continue;
    Rejected.try_emplace(Culprit->Where, Text);
    // The others may be invalid without it, as `section` is without `sections`.
    for (const Body &Function : Bodies)
      if (Function.holds(*Culprit))
        for (const Directive &Each : Seen)
          if (Function.holds(Each))
            Dropped.insert(Each.Where);
  }
  // The errors arise far from their cause, so any directive may be it.
  if (Dropped.size() == Before && !Errors.empty())
    for (const Directive &Each : Seen)
      if (Dropped.insert(Each.Where).second)
        Rejected.try_emplace(Each.Where, Errors.front().Text);
  return Dropped.size() != Before;
}

/// Whether \p D, which is outside any function, may give \p Function an
/// attribute, as `acc routine` and `omp declare target` do.
bool Rejections::declares(const Directive &D, const FunctionDecl &Function,
                          const Unit &U) {
  auto Has = [&](StringRef Word) { return llvm::is_contained(D.Words, Word); };
  if (!Has("routine") && !Has("simd") && !Has("variant") && !Has("target"))
    return false;
  if (Has(Function.getNameAsString()))
    return true;
  return !Has("end") &&
         llvm::any_of(Function.redecls(), [&](const FunctionDecl *Each) {
           SourceLocation Loc = U.sources().getFileLoc(Each->getLocation());
           Place Name = U.placeOf(Loc);
           if (Name.File != D.Where.File || Name < D.Where)
             return false;
           StringRef Between = U.sources()
                                   .getBufferData(U.sources().getFileID(Loc))
                                   .slice(D.Where.Offset, Name.Offset);
           // `declare target` may open a block; the others precede one name.
           return Has("target") ||
                  Between.find_first_of(";}") == StringRef::npos;
         });
}

llvm::DenseMap<const FunctionDecl *, Message>
Rejections::costs(const Unit &U, ArrayRef<Message> Remarks) {
  llvm::DenseMap<const FunctionDecl *, Message> Costs;
  if (Rejected.empty() && Remarks.empty())
    return Costs;
  locate(U);
  auto Charge = [&](const Message &Why, auto IsAffected) {
    for (auto [Function, Text] : llvm::zip_equal(U.functions(), Bodies))
      if (!Costs.contains(Function) && IsAffected(*Function, Text))
        Costs.try_emplace(Function, Why);
  };

  for (const Message &Remark : Remarks)
    if (const Directive *Culprit = lastBefore(Remark.Where))
      Rejected.try_emplace(Culprit->Where, Remark.Text);

  std::vector<size_t> Outside;
  for (const auto &[Number, Each] : llvm::enumerate(Seen)) {
    auto Found = Rejected.find(Each.Where);
    if (Found == Rejected.end())
      continue;
    bool IsHeld = false;
    for (const Body &Holder : Bodies)
      if (Holder.holds(Each)) {
        IsHeld = true;
        Charge({Each.Where, Found->second},
               [&](const FunctionDecl &, const Body &Text) {
                 return Holder.holds(Text.Begin); // Its lambdas too.
               });
      }
    if (!IsHeld && Each.IsUserCode)
      Outside.push_back(Number);
  }

  // A directive that is spelled as an attribute is no pragma.
  for (const Message &Remark : Remarks)
    Charge(Remark, [&](const FunctionDecl &, const Body &Text) {
      return Text.holds(Remark.Where);
    });

  for (size_t Number : Outside) {
    const Directive &Culprit = Seen[Number];
    Charge({Culprit.Where, Rejected[Culprit.Where]},
           [&](const FunctionDecl &Function, const Body &Text) {
             return declares(Culprit, Function, U) ||
                    llvm::any_of(llvm::drop_begin(Seen, Number),
                                 [&](const Directive &Later) {
                                   return Text.holds(Later);
                                 });
           });
  }
  return Costs;
}

} // namespace hone
