#include "Project.h"

using namespace hone;
using namespace hone::test;

namespace {

struct DatabaseProject : Project {
  auto read(const std::string &Text) const {
    write("out/compile_commands.json", Text);
    return readDatabase(path("out"));
  }
};

} // namespace

TEST_CASE_METHOD(DatabaseProject, "both forms of entry are read") {
  std::string Mark = GENERATE("", "\xEF\xBB\xBF");
  auto Commands = valueOf(read(Mark + R"([
    {"directory": ".", "file": "../a.c", "command": "cc -I\"x y\" ../a.c"},
    {"directory": "/gone/", "file": "./b.c", "arguments": ["cc", "-DA='b'"],
     "command": "ignored", "output": "b.o"}])"));
  REQUIRE(Commands.size() == 2);
  CHECK(Commands[0].Directory == path("out"));
  CHECK(Commands[0].File == path("a.c"));
  CHECK(Commands[0].Arguments == Words{"cc", "-Ix y", "../a.c"});
  CHECK(Commands[1].File == "/gone/b.c");
  CHECK(Commands[1].Arguments == Words{"cc", "-DA='b'"});
}

TEST_CASE_METHOD(DatabaseProject, "a database may be empty, or in UTF-16") {
  CHECK(valueOf(read("[]")).empty());
  CHECK(valueOf(read(std::string("\xFF\xFE[\0]\0", 6))).empty());
}

TEST_CASE_METHOD(DatabaseProject, "dots after a link lead out of its target") {
  write("deep/build/stamp");
  write("deep/a.c");
  REQUIRE(!llvm::sys::fs::create_link(path("deep/build"), path("link")));
  auto Commands = valueOf(
      read(R"([{"directory": "../link", "file": "../a.c", "command": "cc"}])"));
  CHECK(Commands.at(0).File == path("deep/a.c"));
}

TEST_CASE_METHOD(DatabaseProject, "a broken database is named with the place") {
  auto [Text, Message] = GENERATE(table<std::string, std::string>(
      {{"", "line 1"},
       {"[\n{\"directory\": \"/\",\n\"fi", "line 3"},
       {"[] []", "line 1"},
       {"{}", "expected an array"},
       {"[1]", "entry 1: expected an object"}}));
  CHECK_THAT(errorOf(read(Text)),
             Contains(path("out/compile_commands.json")) && Contains(Message));
}

TEST_CASE_METHOD(DatabaseProject, "a broken entry is named with its number") {
  auto [Fields, Message] = GENERATE(table<std::string, std::string>(
      {{R"("command": "cc")", R"("file" is missing)"},
       {R"("file": 1, "command": "cc")", R"("file" is not a string)"},
       {R"("file": "", "command": "cc")", R"("file" is empty)"},
       {R"("file": "a")", R"("command" or "arguments" is missing)"},
       {R"("file": "a", "arguments": "cc")", R"("arguments" is not an array)"},
       {R"("file": "a", "arguments": [1])", R"("arguments" is not an array)"},
       {R"("file": "a", "command": " ")", "the command is empty"},
       {R"("file": "a", "command": "cc 'a")", "a quotation mark"}}));
  CHECK_THAT(errorOf(read(R"([{"directory": "/", "file": "a", "command": "cc"},
                              {"directory": "/", )" +
                          Fields + "}]")),
             Contains("entry 2: " + Message));
}

TEST_CASE_METHOD(Project, "a missing database is named") {
  CHECK_THAT(errorOf(readDatabase(Root)),
             Contains("cannot read " + path("compile_commands.json")));
}

TEST_CASE_METHOD(Project, "the nearest database is found") {
  write("build/compile_commands.json");
  CHECK(findDatabase(path("cuda/bin")) == path("build/compile_commands.json"));
  write("compile_commands.json");
  CHECK(findDatabase(Root) == path("compile_commands.json"));
  write("cuda/build/compile_commands.json");
  CHECK(findDatabase(path("cuda/bin")) ==
        path("cuda/build/compile_commands.json"));
}

TEST_CASE("commands are split as the shell splits them") {
  auto Split = [](const char *Line) { return valueOf(splitShellWords(Line)); };
  CHECK(Split(R"('-DA="\n"' "-DB=\"\n\"")") ==
        Words{R"(-DA="\n")", R"(-DB="\n")"});
  CHECK(Split(R"( a\ b  "" 'it'\''s' \"x\")") ==
        Words{"a b", "", "it's", "\"x\""});
  CHECK(Split("a \\\n b") == Words{"a", "b"});
}

TEST_CASE("flags without a database imply a compiler") {
  auto Program = [](const char *File, const Words &Flags) {
    return commandFromFlags("/p", File, Flags).Arguments.front();
  };
  CHECK(Program("a.c", {}) == "gcc");
  CHECK(Program("a.c", {"@flags"}) == "gcc");
  CHECK(Program("a.cc", {"-O2"}) == "g++");
  CHECK(Program("a.cu", {"--cudart", "shared"}) == "nvcc");
  CHECK(Program("a.cu", {"--cuda-gpu-arch=sm_80"}) == "clang++");
  CHECK(Program("a.cu", {"--offload-arch=sm_80"}) == "clang++");

  CompileCommand Named = commandFromFlags("/p/q", "../a.c", {"nvc", "-acc"});
  CHECK(Named.File == "/p/a.c");
  CHECK(Named.Arguments == Words{"nvc", "-acc", "/p/a.c"});
}
