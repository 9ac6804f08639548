// Runs Clang's front end on one command.

#include "frontend/BuiltinHeaders.h"
#include "frontend/Leniency.h"
#include "frontend/Omissions.h"
#include "frontend/ParseLog.h"
#include "frontend/Rejections.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Options/OptionUtils.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileUtilities.h"

using namespace clang;

namespace hone {
namespace {

class Collector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    bool IsRemark = Level == DiagnosticsEngine::Remark;
    if (Level < DiagnosticsEngine::Error && !IsRemark)
      return;
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    HasSyntaxError |= !IsRemark && Info.getID() < diag::DIAG_START_AST &&
                      Info.getID() != diag::fatal_too_many_errors;
    llvm::SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Place Where;
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      const SourceManager &Sources = Info.getSourceManager();
      auto [ID, Offset] =
          Sources.getDecomposedLoc(Sources.getFileLoc(Info.getLocation()));
      Where = {realPathOf(Sources, ID), Offset};
    }
    (IsRemark ? Remarks : Errors).push_back({Where, std::string(Text)});
  }

  std::vector<Message> Errors;
  std::vector<Message> Remarks; ///< Only those that Rejections asks for.
  bool HasSyntaxError = false;
};

class PreprocessorRecorder : public PPCallbacks {
public:
  PreprocessorRecorder(const Preprocessor &PP, ParseLog &Log)
      : PP(PP), Sources(PP.getSourceManager()), Log(Log) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Why == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        Sources.getFileEntryRefForID(ID) &&
        !llvm::is_contained({PreludePath, DroppedPath, GccTypesPath},
                            Sources.getFileEntryRefForID(ID)->getName()))
      Log.UserFiles.push_back(ID);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange Range, const MacroArgs *) override {
    if (!PP.isParsingIfOrElifDirective() &&
        !Sources.isInSystemHeader(Name.getLocation()))
      Log.MacroUses.push_back({Name.getLocation(), Name.getIdentifierInfo(),
                               Definition.getMacroInfo(), Range});
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    // After an `#elif`, Clang's range ends on the first token that is compiled.
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.emplace_back(Range.getBegin(),
                               Range.getEnd().getLocWithOffset(-1));
  }

private:
  const Preprocessor &PP;
  const SourceManager &Sources;
  ParseLog &Log;
};

class ConsumerRecorder : public ASTConsumer {
public:
  ConsumerRecorder(ParseLog &Log, const Omissions &Omitted,
                   std::function<void()> Finish)
      : Log(Log), Omitted(Omitted), Finish(std::move(Finish)) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    return Omitted.skips(*Function, Log);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    record(&ASTConsumer::HandleTopLevelDecl, Group);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override {
    record(&ASTConsumer::HandleInlineFunctionDefinition, D);
  }
  void HandleTagDeclDefinition(TagDecl *D) override {
    record(&ASTConsumer::HandleTagDeclDefinition, D);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    record(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, D);
  }
  void CompleteTentativeDefinition(VarDecl *D) override {
    record(&ASTConsumer::CompleteTentativeDefinition, D);
  }
  void HandleTranslationUnit(ASTContext &) override { Finish(); }

private:
  template <typename Method, typename Argument>
  void record(Method Call, Argument Value) {
    Log.ConsumerCalls.push_back(
        [=](ASTConsumer &Consumer) { (Consumer.*Call)(Value); });
  }

  ParseLog &Log;
  const Omissions &Omitted;
  std::function<void()> Finish;
};

/// A unit is parsed more than once only if it has errors.
enum class Round { First, WithoutDirectives, WithoutRejected };

/// What the rounds of one unit share.
struct Job {
  const ClangCommand &Command;
  Side Pass;
  llvm::function_ref<void(Unit &)> Use;
  std::vector<std::string> ModuleFlags;
  Rejections Rejected;
  Omissions Omitted;
  bool IsUsed = false, NeedsGccTypes = false;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(Job &Work, Round Now, const Collector &Said)
      : Work(Work), Now(Now), Said(Said) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
    CodeGenOptions &Options = Compiler.getCodeGenOpts();
    Options.EmitDeclMetadata = true;
    // Lifetime markers route every early exit through a switch.
    Options.DisableLifetimeMarkers = true;
    Options.DiscardValueNames = false;
    Options.ClearASTBeforeBackend = false;
    Options.DebugColumnInfo = true;
    Options.setDebugInfo(llvm::codegenoptions::LimitedDebugInfo);
    Compiler.getFrontendOpts().SkipFunctionBodies = !Work.Omitted.empty();
    Compiler.getDiagnosticOpts().ShowCarets = false; // "2 errors generated."
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<PreprocessorRecorder>(PP, Log));
    Work.Rejected.attach(Compiler, Now == Round::WithoutDirectives);
    beLenient(PP);
    return std::make_unique<ConsumerRecorder>(
        Log, Work.Omitted, [this, &Compiler] {
          if (Compiler.getDiagnostics().hasErrorOccurred()) {
            if (Work.Command.MayOmitFunctions && !Said.HasSyntaxError &&
                (Now == Round::WithoutDirectives ||
                 !Work.Rejected.sawDirectives()))
              Work.Omitted.suspect(Compiler.getASTContext(), Said.Errors);
            return;
          }
          Unit Parsed(Work.Command, Work.Pass, Compiler, Log);
          if (Now == Round::WithoutDirectives) {
            Work.Rejected.locate(Parsed);
            return;
          }
          Log.RejectedDirectives = Work.Rejected.costs(Parsed, Said.Remarks);
          Work.IsUsed = true;
          Work.Use(Parsed);
        });
  }

private:
  Job &Work;
  Round Now;
  const Collector &Said;
  ParseLog Log;
};

std::vector<std::string> driverArguments(const Job &Work, Round Now) {
  const ClangCommand &Command = Work.Command;
  std::vector<std::string> Arguments{HONE_CLANG_PATH, "--no-default-config"};
  if (llvm::is_contained(Command.Arguments, NoToolkit))
    llvm::append_values(Arguments, "-isystem", CudaFolder.str(), "-include",
                        "cuda_runtime.h");
  if (Command.Lang == Language::CUDA)
    llvm::append_values(Arguments, "-include", PreludePath.str(),
                        Work.Pass == Side::Device ? "--cuda-device-only"
                                                  : "--cuda-host-only");
  if (Work.NeedsGccTypes)
    llvm::append_values(Arguments, "-include", GccTypesPath.str());
  llvm::append_range(Arguments, Command.Arguments);
  llvm::append_range(Arguments, Work.ModuleFlags);
  llvm::append_values(Arguments, "-idirafter", BuiltinFolder.str(),
                      "-idirafter", CudaFolder.str());
  // Each error that is held back could take another round.
  Arguments.emplace_back(Now == Round::WithoutRejected || !Work.Omitted.empty()
                             ? "-ferror-limit=0"
                             : "-ferror-limit=5");
  // -O1 makes Clang emit type-based alias facts and inline definitions.
  llvm::append_values(Arguments, "-O1", "-U_FORTIFY_SOURCE", "-w",
                      "-fsyntax-only", Command.File);
  return Arguments;
}

/// Returns the errors.
std::vector<Message>
parseOnce(Job &Work, Round Now,
          llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(),
                                                        std::move(Files));
  Collector Said;
  tooling::ToolInvocation Invocation(
      driverArguments(Work, Now),
      std::make_unique<ParseAction>(Work, Now, Said), Manager.get());
  Invocation.setDiagnosticConsumer(&Said);
  if (!Invocation.run() && Said.Errors.empty())
    return {{{}, "Clang could not parse the file"}};
  return std::move(Said.Errors);
}

/// Returns the errors that no directive is to blame for.
std::vector<Message> parseDespiteDirectives(
    Job &Work, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  std::vector<Message> Errors = parseOnce(Work, Round::First, Files);
  // A program may use those names for its own things.
  if (!Work.NeedsGccTypes && llvm::any_of(Errors, [](const Message &Each) {
        return StringRef(Each.Text).contains("'_Float") ||
               StringRef(Each.Text).contains("'__float80'");
      })) {
    Work.NeedsGccTypes = true;
    Errors = parseOnce(Work, Round::First, Files);
  }
  if (Work.IsUsed || !Work.Rejected.sawDirectives())
    return Errors;
  if (std::vector<Message> Others =
          parseOnce(Work, Round::WithoutDirectives, Files);
      !Others.empty())
    return Others;
  while (!Work.IsUsed && Work.Rejected.dropFor(Errors))
    Errors = parseOnce(Work, Round::WithoutRejected, Files);
  return Errors;
}

class ModuleAction : public GenerateModuleInterfaceAction {
public:
  explicit ModuleAction(StringRef Output) : Output(Output) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().OutputFile = Output;
    Compiler.getDiagnosticOpts().ShowCarets = false;
    return true;
  }

private:
  StringRef Output;
};

/// Compiles the modules that \p Work imports into \p Files, and adds the flags
/// that find them. The build's own are another compiler's, if they exist yet.
std::vector<Message> compileImports(
    Job &Work,
    const llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> &Files) {
  auto Compiled = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->pushOverlay(Compiled);
  for (const ClangCommand &Each : Work.Command.Imports) {
    llvm::SmallString<128> Output;
    if (llvm::sys::fs::createTemporaryFile("hone", "pcm", Output) ||
        Files->setCurrentWorkingDirectory(Each.Directory))
      return {{{}, "cannot make a temporary file for module " + Each.Module}};
    llvm::FileRemover Remover(Output);
    std::vector<std::string> Arguments =
        driverArguments({Each, Side::Host, {}, Work.ModuleFlags}, Round::First);
    Arguments.insert(Arguments.end() - 1, {"-x", "c++-module"});
    auto Manager =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Files);
    Collector Said;
    tooling::ToolInvocation Invocation(
        Arguments, std::make_unique<ModuleAction>(Output), Manager.get());
    Invocation.setDiagnosticConsumer(&Said);
    bool IsMade = Invocation.run();
    auto Bytes = llvm::MemoryBuffer::getFile(Output);
    if (!IsMade || !Bytes) {
      Said.Errors.push_back(
          {{}, "Clang cannot compile the module '" + Each.Module + "'"});
      return std::move(Said.Errors);
    }
    std::string Path = "/hone-builtin/" + Each.Module + ".pcm";
    Compiled->addFile(Path, 0, std::move(*Bytes));
    Work.ModuleFlags.push_back("-fmodule-file=" + Each.Module + "=" + Path);
  }
  return {};
}

} // namespace

std::string realPathOf(const SourceManager &Sources, FileID ID) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(ID);
  if (!Entry)
    return "";
  llvm::SmallString<256> Path;
  if (Sources.getFileManager().getVirtualFileSystem().getRealPath(
          Entry->getName(), Path))
    return Entry->getName().str();
  return std::string(Path);
}

std::vector<Message>
parseUnit(const ClangCommand &Command, Side Pass,
          llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
          llvm::function_ref<void(Unit &)> Use) {
  auto Overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      builtinHeaders(Command, GetResourcesPath(HONE_CLANG_PATH) + "/include"));
  Overlay->pushOverlay(std::move(Files));
  Job Work{Command, Pass, Use};
  if (std::vector<Message> Errors = compileImports(Work, Overlay);
      !Errors.empty())
    return Errors;
  if (std::error_code Error =
          Overlay->setCurrentWorkingDirectory(Command.Directory))
    return {
        {{}, "cannot enter '" + Command.Directory + "': " + Error.message()}};

  std::vector<Message> Errors = parseDespiteDirectives(Work, Overlay);
  while (!Work.IsUsed && Work.Omitted.omitSuspects())
    if (std::vector<Message> Left = parseDespiteDirectives(Work, Overlay);
        Work.IsUsed)
      return Left;
  return Errors;
}

ClangCommand withDroppedApis(ClangCommand Command) {
  Command.Arguments.insert(Command.Arguments.begin(),
                           {"-include", DroppedPath.str()});
  return Command;
}

std::vector<Message> parseEdited(const Unit &U, FileID File, StringRef Text,
                                 llvm::function_ref<void(Unit &)> Use) {
  FileManager &Manager = U.sources().getFileManager();
  llvm::SmallString<256> Path(
      U.sources().getFileEntryRefForID(File)->getName());
  Manager.makeAbsolutePath(Path);
  auto Edited = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Edited->addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      Manager.getVirtualFileSystemPtr());
  Files->pushOverlay(Edited);
  return parseUnit(U.command(), U.side(), Files, Use);
}

} // namespace hone
