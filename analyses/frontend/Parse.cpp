// Runs Clang's front end on one command.

#include "frontend/BuiltinHeaders.h"
#include "frontend/ParseLog.h"
#include "frontend/Rejections.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"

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
        !llvm::is_contained({PreludePath, DroppedPath},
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
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.push_back(Range);
  }

private:
  const Preprocessor &PP;
  const SourceManager &Sources;
  ParseLog &Log;
};

class ConsumerRecorder : public ASTConsumer {
public:
  ConsumerRecorder(ParseLog &Log, std::function<void()> Finish)
      : Log(Log), Finish(std::move(Finish)) {}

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
  std::function<void()> Finish;
};

/// A unit is parsed more than once only if it has directives and errors.
enum class Round { First, WithoutDirectives, WithoutRejected };

/// What the rounds of one unit share.
struct Job {
  const ClangCommand &Command;
  Side Pass;
  llvm::function_ref<void(Unit &)> Use;
  Rejections Rejected;
  bool IsUsed = false;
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
    Compiler.getDiagnosticOpts().ShowCarets = false; // "2 errors generated."
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<PreprocessorRecorder>(PP, Log));
    Work.Rejected.attach(Compiler, Now == Round::WithoutDirectives);
    return std::make_unique<ConsumerRecorder>(Log, [this, &Compiler] {
      if (Compiler.getDiagnostics().hasErrorOccurred())
        return;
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

std::vector<std::string> driverArguments(const ClangCommand &Command, Side Pass,
                                         Round Now) {
  std::vector<std::string> Arguments{HONE_CLANG_PATH, "--no-default-config"};
  if (llvm::is_contained(Command.Arguments, NoToolkit))
    llvm::append_values(Arguments, "-isystem", CudaFolder.str(), "-include",
                        "cuda_runtime.h");
  if (Command.Lang == Language::CUDA)
    llvm::append_values(Arguments, "-include", PreludePath.str(),
                        Pass == Side::Device ? "--cuda-device-only"
                                             : "--cuda-host-only");
  llvm::append_range(Arguments, Command.Arguments);
  llvm::append_values(Arguments, "-idirafter", BuiltinFolder.str(),
                      "-idirafter", CudaFolder.str());
  // Each error that is held back could take another round.
  Arguments.emplace_back(Now == Round::WithoutRejected ? "-ferror-limit=0"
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
      driverArguments(Work.Command, Work.Pass, Now),
      std::make_unique<ParseAction>(Work, Now, Said), Manager.get());
  Invocation.setDiagnosticConsumer(&Said);
  if (!Invocation.run() && Said.Errors.empty())
    return {{{}, "Clang could not parse the file"}};
  return std::move(Said.Errors);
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
  auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(builtinHeaders());
  Overlay->pushOverlay(std::move(Files));
  if (std::error_code Error =
          Overlay->setCurrentWorkingDirectory(Command.Directory))
    return {
        {{}, "cannot enter '" + Command.Directory + "': " + Error.message()}};

  Job Work{Command, Pass, Use};
  std::vector<Message> Errors = parseOnce(Work, Round::First, Overlay);
  if (Work.IsUsed || !Work.Rejected.sawDirectives())
    return Errors;
  // An error that remains without directives is not theirs.
  if (std::vector<Message> Others =
          parseOnce(Work, Round::WithoutDirectives, Overlay);
      !Others.empty())
    return Others;
  while (!Work.IsUsed && Work.Rejected.dropFor(Errors))
    Errors = parseOnce(Work, Round::WithoutRejected, Overlay);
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
