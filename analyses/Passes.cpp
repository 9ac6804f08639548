#include "Passes.h"

namespace hone {

Passes::Passes() {
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
}

void Passes::run(llvm::StringRef Pipeline, llvm::Function &Function) {
  llvm::FunctionPassManager Manager;
  llvm::cantFail(Builder.parsePassPipeline(Manager, Pipeline));
  Manager.run(Function, Functions);
}

} // namespace hone
