#include "cli/Commands.h"
#include "cli/ConfigFile.h"
#include "cli/Help.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdlib>

using namespace hone;

static int run(llvm::ArrayRef<std::string> Arguments) {
  llvm::Expected<Options> Given = parseOptions(Arguments);
  if (!Given) {
    fail(Given.takeError());
    llvm::errs() << "Try 'hone --help'.\n";
    return ExitError;
  }
  if (Given->Help || Given->Version) {
    llvm::outs() << (Given->Help ? helpFor(Given->Action)
                                 : "hone " HONE_VERSION
                                   " (LLVM " LLVM_VERSION_STRING ")\n");
    return ExitDone;
  }
  if (Given->Action == Command::Explain)
    return runExplain(*Given);
  if (Given->Action == Command::Launch)
    return runLaunch(Arguments, *Given);
  if (Given->Action == Command::Lsp)
    return runLsp(Arguments);
  Given = configure(Arguments);
  if (!Given)
    return fail(Given.takeError());
  switch (Given->Action) {
  case Command::Revert:
    return runRevert(*Given);
  case Command::Analyze:
    return runAnalyze(*Given);
  case Command::Flags:
    return runFlags(*Given);
  case Command::Verify:
    return runVerify(*Given);
  default:
    return runRewrite(*Given);
  }
}

int main(int Count, char **Arguments) {
  // A write past `ulimit -f` then fails like any other. Unlike ignoring the
  // signal, a handler does not pass to the programs that hone starts.
  std::signal(SIGXFSZ, [](int) {});
  const char *NoColour = std::getenv("NO_COLOR");
  for (llvm::raw_fd_ostream *OS : {&llvm::outs(), &llvm::errs()})
    OS->enable_colors(OS->has_colors() && !(NoColour && *NoColour));
  int Status = run(std::vector<std::string>(Arguments + 1, Arguments + Count));
  llvm::outs().flush();
  if (std::error_code Code = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail(
        llvm::createStringError("cannot write the output: " + Code.message()));
  }
  return Status;
}
