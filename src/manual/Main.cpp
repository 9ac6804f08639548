// Writes the manual page and the shells' completions, when hone is built.

#include "cli/ConfigFile.h"
#include "cli/Help.h"
#include "cli/OptionTable.h"
#include "hone/analyses/Decline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace hone;

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

static std::string roff(const Twine &Text) {
  return "\\&" +
         replaced(replaced(StringRef(Text.str()).rtrim(), "\n", " "), "-",
                  "\\-") +
         "\n";
}

static auto optionsOf(Command Action) {
  return make_filter_range(
      allOptions(), [=](const OptionInfo &Each) { return Each.isFor(Action); });
}

static void printManual(raw_ostream &OS) {
  OS << ".TH HONE 1 \"\" \"hone " HONE_VERSION "\"\n.SH NAME\nhone \\- "
     << Purpose << "\n.SH SYNOPSIS\n.B hone\n"
     << roff("COMMAND " + InputOperands) << ".SH COMMANDS\n";
  for (const CommandInfo &Each : allCommands())
    OS << ".TP\n.B " << roff(Each.Name + " " + Each.Operands)
       << roff(Each.Summary + ". " + Each.Details);
  OS << ".SH OPTIONS\n";
  std::vector<StringRef> Keys;
  for (const OptionInfo &Each : allOptions()) {
    std::vector<StringRef> Takers;
    for (const CommandInfo &Taker : allCommands())
      if (Each.isFor(Taker.Action))
        Takers.push_back(Taker.Name);
    OS << ".TP\n.B "
       << roff(Each.Short + (Each.Short.empty() ? "" : ", ") + Each.Long + " " +
               Each.Value)
       << roff(Each.Help + "." +
               (Takers.empty() ? "" : " For " + join(Takers, ", ") + "."));
    if (Each.Key != OptionInfo::NoKey)
      Keys.push_back(Each.Long.drop_front(2));
  }
  OS << ".SH FILES\n.TP\n.B compile_commands.json\nThe compile commands; "
        "sought in this folder, its parents and their build/.\n.TP\n.B "
     << roff(ConfigFileName)
     << roff("Settings, and the project's root; sought in this folder and its "
             "parents. The keys are " +
             join(Keys, ", ") + ".")
     << ".SH EXIT STATUS\n.TP\n.B 0\nDone. A declined candidate is no "
        "error.\n.TP\n.B 1\ncheck found something pending or stale, or verify "
        "a difference.\n.TP\n.B 2\nAn error.\n";
}

/// The words that can follow a command, other than options and files.
static std::string operandsOf(Command Action) {
  return Action == Command::Explain
             ? join(map_range(allReasons(), std::mem_fn(&ReasonInfo::Code)),
                    " ")
             : "";
}

static void printBash(raw_ostream &OS) {
  OS << "_hone() {\n  local words='' word=${COMP_WORDS[COMP_CWORD]} "
        "before=${COMP_WORDS[COMP_CWORD - 1]}\n"
        "  [[ $word == = ]] && word=''\n  [[ $before == = ]] && "
        "before=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "  case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in\n  1:*) words='"
     << join(map_range(allCommands(), std::mem_fn(&CommandInfo::Name)), " ")
     << " --help --version' ;;\n";
  for (const CommandInfo &Each : allCommands()) {
    std::vector<StringRef> Names;
    for (const OptionInfo &Option : optionsOf(Each.Action)) {
      Names.push_back(Option.Long);
      if (auto Choices = choicesFor(Option, Each.Action); !Choices.empty())
        OS << "  *:" << Each.Name << ":" << Option.Long << ":*) words='"
           << join(Choices, " ") << "' ;;\n";
    }
    OS << "  *:" << Each.Name << ":*:-*) words='" << join(Names, " ")
       << "' ;;\n";
    if (!operandsOf(Each.Action).empty())
      OS << "  *:" << Each.Name << ":*) words='" << operandsOf(Each.Action)
         << "' ;;\n";
  }
  OS << "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
        "\"$word\")\n}\ncomplete -o default -F _hone hone\n";
}

static void printZsh(raw_ostream &OS) {
  auto Quoted = [](const Twine &Text) {
    return "'" + replaced(Text.str(), "'", "'\\''") + "'";
  };
  OS << "#compdef hone\nif ((CURRENT == 2)); then\n  local -a names=(";
  for (const CommandInfo &Each : allCommands())
    OS << "\n    " << Quoted(Each.Name + ":" + Each.Summary);
  OS << ")\n  _describe command names\n  return\nfi\nshift "
        "words\n((CURRENT--))\ncase $words[1] in\n";
  for (const CommandInfo &Each : allCommands()) {
    OS << Each.Name << ") _arguments -S";
    for (const OptionInfo &Option : optionsOf(Each.Action)) {
      std::string Choices = join(choicesFor(Option, Each.Action), " ");
      std::string Value =
          Option.Value.empty()
              ? ""
              : (":" + Option.Value + ":" +
                 (Choices.empty() ? "_files" : "(" + Choices + ")"))
                    .str();
      OS << " \\\n  "
         << Quoted("*" + Option.Long + (Value.empty() ? "[" : "=[") +
                   Option.Help + "]" + Value);
    }
    std::string Operands = operandsOf(Each.Action);
    OS << " \\\n  '*:operand:"
       << (Operands.empty() ? "_files" : "(" + Operands + ")") << "' ;;\n";
  }
  OS << "esac\n";
}

int main(int Count, char **Arguments) {
  using Printer = void (*)(raw_ostream &);
  const std::pair<StringRef, Printer> Files[] = {
      {"hone.1", printManual}, {"hone.bash", printBash}, {"_hone", printZsh}};
  for (auto [Name, Print] : Files) {
    std::error_code Error;
    raw_fd_ostream OS(
        (Twine(Count > 1 ? Arguments[1] : ".") + "/" + Name).str(), Error);
    if (Error) {
      errs() << Name << ": " << Error.message() << "\n";
      return 1;
    }
    Print(OS);
  }
}
