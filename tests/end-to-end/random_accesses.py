"""Random C functions without undefined behaviour, and a twin that logs what each line touches."""

import random
import re
from dataclasses import dataclass

DECLARATIONS = """\
struct S { int x; float y; int a[4]; int z; };
union U { int i; float f; short h[2]; };
extern int g, ga[8], gm[4][4], *gp;
extern float gf[4];
extern struct S gs, gss[4];
extern union U gu;
void lend(int *), poke(void), *malloc(unsigned long);
int *same(int *);
"""

RUNTIME = """\
int printf(const char *, ...);
int g, ga[8], gm[4][4], *gp, own[2][4], line;
float gf[4];
struct S gs, gss[4];
union U gu;
#define LOG(lvalue) printf("%d %lu %lu\\n", line, (unsigned long)&(lvalue), sizeof(lvalue))
void lend(int *p) { LOG(p[1]); LOG(gp); gp = p; }
void poke(void) { LOG(*gp); LOG(g); }
int *same(int *p) { return p; }
"""

# i, j and k are 0 or 1. An int pointer has two elements to point to, except for `one`.
HEAD = """\
void {name}(int *a, int *b, int *{restrict} r, int *{restrict} w, struct S *s, struct S *t,
    union U *u, float *f, char *c, int i, int j) {{
  int k = 0, l = 0, la[4] = {{0}}, *p = a, *q = r, *v = w, *one = b, **pp = &v;
  struct S ls = {{0}}, *sp = s;
"""

# Each <word> is replaced by one of its alternatives.
GRAMMAR = {
    "bit": "0 | 1 | i | j | k",
    "index": "0 | 1 | 2 | 3 | i | k | i + 2 | 2 * j + 1",
    "member": "s-> | t-> | sp-> | gs. | ls. | gss[<index>].",
    "struct": "s | t | &gs | &ls | &gss[<index>]",
    "array": "ga | la | gm[<index>] | <member>a",
    "given": "a | b | r | w | gp",
    "variable": "p | q | v | gp | (*pp)",
    "pair": "<given> | <variable> | <array> | <array> + 2 | &<array>[<bit>] | same(<array>)"
            " | (i ? <array> : <given>) | malloc(8)",
    "element": "<array>[<index>] | <array>[3] | (&<array>[i + 3])[-1]",
    "int": "<given>[<bit>] | <variable>[<bit>] | <element> | *one | g | l | <member>x | <member>z",
    "other": "f[<bit>] | gf[<index>] | <member>y | c[<index>] | u->i | u->f | gu.h[<bit>] | gu.f"
             " | ((char *)<struct>)[5 * <bit>]",
    "rare": "one = &<int> | sp = <struct> | pp = &p | lend(<pair>) | poke()",
    "statement": "<int> = 1 | <int> += 1 | <element> = 1 | <variable>[<bit>] = 1 | <other> = 1"
                 " | <variable> = <pair> | <rare>",
    "block": "if (i) { | if (j) { | for (k = 1; k >= 0; k--) {"
             " | for (k = 0, p = ga; k < 2; k++, p++) {"
             " | for (k = 0, sp = gss; k < 2; k++, sp++) {",
    "argument": "ga | ga | ga + 1 | ga + 4 | gm[1] | gs.a | gss[1].a",
    "record": "&gs | gss | gss + 1",
    "floats": "gf | gf + 1",
    "bytes": "(char *)ga | (char *)&gs | (char *)&gu | (char *)gf",
}


@dataclass
class Program:
    plain: str
    logging: str  # Prints "call", then "LINE ADDRESS SIZE" for each access of that call.
    columns: dict[int, int]  # For a line of `plain`, where its access is.


def generate(seed: int, functions: int, calls: int) -> Program:
    choose = random.Random(seed)
    rules: dict[str, list[str]] = {}

    def expand(text: str) -> str:
        return re.sub(r"<(\w+)>", lambda word: expand(choose.choice(rules[word[1]])), text)

    plain, logging = DECLARATIONS.splitlines(), [DECLARATIONS, RUNTIME]
    columns, main = {}, []

    def add(text: str) -> None:
        plain.extend(text.splitlines())
        logging.append(text)

    def add_statements() -> None:
        for _ in range(choose.randint(2, 3)):
            statement = expand("<statement>") + ";"
            plain.append(statement)
            store = re.match(r"(.*?) \+?= ", statement)
            columns[len(plain)] = store.end(1) + 2 if store else 1
            log = f"LOG({store[1]});" if store else ""
            logging.append(f"line = {len(plain)}; {log} {statement}")

    for number in range(functions):
        restrict = choose.choice(["restrict", ""])
        # With few alternatives accesses often meet, and seldom with a third that would hide it.
        for word, alternatives in GRAMMAR.items():
            rules[word] = alternatives.split(" | ")
            if word != "statement":
                rules[word] = choose.choices(rules[word], k=choose.randint(1, 2))
        add(HEAD.format(name=f"f{number}", restrict=restrict))
        add_statements()
        add(expand("<block>"))
        add_statements()
        add("} k = j;")
        add_statements()
        add("}")
        unshared = "own[0], own[1]" if restrict else "<argument>, <argument>"
        for call in range(calls):
            arguments = expand(f"<argument>, <argument>, {unshared}, <record>, <record>, &gu,"
                               " <floats>, <bytes>")
            main.append(f'printf("call\\n"); gp = {expand("<argument>")};'
                        f" f{number}({arguments}, {call % 2}, {call // 2 % 2});")
    logging += ["int main(void) {", *main, "}"]
    return Program("\n".join(plain) + "\n", "\n".join(logging) + "\n", columns)
