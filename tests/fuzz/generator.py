"""Random Core programs, heavy in aliasing, loops, structs, unions and checks that may fail.

A program holds several scenarios and runs the one that its argument names, so that a failure in one hides no other.
Every program ends, and uses no operation whose result Mini may compute differently from Julia.
"""
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

SCENARIOS = 5
FUNCTIONS = 5
MOST_COST = 3000  # Roughly, the statements that one call of a function may run.
TRIPS = 8

PRELUDE = """\
struct Duo
    n::Int
    w::Float64
end

mutable struct Cell
    n::Int
    m::Int
    w::Float64
    duo::Duo
    ints::Vector{Int}
end

mutable struct Link
    n::Int
    cell::Cell
    reals::Vector{Float64}
end

mutable struct Chain
    n::Int
    next::Chain
    Chain(n) = new(n)
    Chain(n, next) = new(n, next)
end

struct Countdown
    from::Int
end
Base.iterate(c::Countdown, left=c.from) = left <= 0 ? nothing : (left, left - 1)

function counting(n, from)
    v = Int[]
    for i in 1:n
        push!(v, from + i)
    end
    return v
end

function ring(n)
    chain = Chain(n)
    chain.next = Chain(n + 1, chain)
    return chain
end

@noinline opaque(x) = x
cell(n) = Cell(n, 2, 0.5, Duo(n, 1.5), counting(8, n))
const LIMIT = 5
const EIGHT = 7 + length(ARGS)  # Not known to the compiler.
const inside = [false]
const shared = counting(9, 0)
typed::Int = 3
loose = 4
mixed = 1
current = cell(7)
"""

TYPES = {"int": "Int", "real": "Float64", "bool": "Bool", "duo": "Duo", "cell": "Cell", "link": "Link",
         "ints": "Vector{Int}", "reals": "Vector{Float64}", "duos": "Vector{Duo}", "cells": "Vector{Cell}",
         "rows": "Vector{Vector{Int}}", "grid": "Matrix{Int}", "triple": "NTuple{3,Int}", "maybe": "", "number": "",
         "byte": "UInt8", "small": "Int32", "chain": "Chain"}
OBJECTS = ["cell", "link", "ints", "reals", "duos", "cells", "rows", "grid", "chain"]
ELEMENTS = {"ints": "int", "reals": "real", "duos": "duo", "cells": "cell", "rows": "ints"}

# In a template, <kind> is any expression, <$kind> a variable, <&kind> something to assign to, <@kind> an element of
# such a vector, and <a|b> a choice of words. A kind's first template needs no variable and no deeper expression.
EXPRESSIONS = {
    "int": ["<0|1|1|2|3|5|-1|7|100>", "<LIMIT|typed|loose|9223372036854775807>", "(<int> <+|-|*|+|&|⊻> <int>)",
            "(<int> <+|-> <1|2>)", "<&int>", "<&int>", "<&int>", "<&int>", "<duo>.n", "length(<ints>)",
            "<min|max>(<int>, <int>)", "<div|rem|mod|fld>(<int>, <2|3|-4|7>)", "(<int> >> <1|3>)",
            "(<bool> ? <int> : <int>)", "ifelse(<bool>, <int>, <int>)", "<$triple>[mod1(<int>, 3)]",
            "<sum|first|last>(<ints>)", "(<$maybe> === nothing ? <int> : 1)", "Int(<byte>)", "size(<grid>, <1|2>)",
            "Int(<small>)", "(<int> >>> <small>)"],
    "real": ["<0.0|0.5|-1.25|3.0>", "(<real> <+|-|*> <real>)", "<&real>", "<&real>", "<duo>.w", "(<int> / 4)",
             "Float64(<number>)", "<min|max>(<real>, <real>)"],
    "byte": ["<0x01|0xfe>", "(<int> % UInt8)", "(<byte> <+|-|*> <byte>)"],
    "small": ["Int32(<1|-1|0|2147483647>)", "(<int> % Int32)", "(<small> <+|-|*|⊻> <small>)", "(<small> << <byte>)",
              "(<small> == 1 ? <small> : <small>)", "abs(<small>)"],
    "chain": ["ring(<1|2>)", "Chain(<int>, <chain>)", "<&chain>", "opaque(<chain>)"],
    "bool": ["<true|false>", "(<int> <≤|≥|==|!=> <int>)", "(<int> < <int>)", "(<real> < <real>)", "isodd(<int>)",
             "(<bool> && <bool>)", "(<bool> || <bool>)", "!<bool>", "(<cell> === <cell>)", "(<ints> !== <ints>)",
             "(<number> isa Int)", "isnothing(<maybe>)", "(<small> < <byte>)", "(<bool> <==|!=|⊻|&> <bool>)",
             "(<maybe> === <maybe>)", "(<$int> <==|≤> <1|2|3>)", "(length(<ints>) == <7|8>)", "(<duo> === <duo>)"],
    "duo": ["Duo(1, 2.0)", "Duo(<int>, <real>)", "<&duo>"],
    "cell": ["<current|cell(2)>", "Cell(<int>, <int>, <real>, <duo>, <ints>)", "<&cell>", "opaque(<cell>)",
             "(<bool> ? <cell> : <cell>)"],
    "link": ["Link(1, current, ones(8))", "Link(<int>, <cell>, <reals>)"],
    "ints": ["<shared|counting(8, 1)|counting(37, -9)>", "[<int>, <int>, 3, 4, 5, 6, 7, 8]", "<&ints>", "<&ints>",
             "fill(<int>, <EIGHT|9>)", "copy(<ints>)", "(<bool> ? <ints> : <ints>)", "opaque(<ints>)"],
    "reals": ["<zeros|ones>(<8|EIGHT|EIGHT+1|EIGHT+29>)", "<&reals>", "fill(<real>, length(<ints>))"],
    "duos": ["fill(Duo(3, 0.25), <8|EIGHT>)", "fill(<duo>, 9)"],
    "cells": ["[current, cell(1), cell(2), current]", "[<cell>, <cell>, <cell>, <cell>]", "fill(<cell>, 8)"],
    "rows": ["[shared, counting(8, 2), shared]", "[<ints>, <ints>, <ints>]"],
    "grid": ["<zeros|ones>(Int, <EIGHT|9>, <EIGHT|3>)", "fill(<int>, 8, 8)"],
    "triple": ["(1, 2, 3)", "(<int>, <int>, <int>)"],
    "maybe": ["(isodd(typed) ? 6 : nothing)", "(<bool> ? <int> : nothing)", "ifelse(<bool>, nothing, <int>)"],
    "number": ["(isodd(loose) ? 1 : 1.5)", "(<bool> ? <int> : <real>)", "(<number> + <number>)", "mixed"],
}
PLACES = {
    "int": ["<cell>.<n|m>", "<$cell>.n", "<link>.n", "<chain>.n",
            "<@ints>", "<@ints>", "<@ints>", "<$grid>[<#>, <#>]", "<$grid>[<#>]"],
    "real": ["<cell>.w", "<@reals>", "<@reals>"],
    "duo": ["<cell>.duo", "<@duos>"],
    "cell": ["<link>.cell", "<@cells>"],
    "ints": ["<cell>.ints", "<cell>.ints", "<@rows>"],
    "reals": ["<link>.reals"],
    "chain": ["<chain>.next"],
}
STATEMENTS = [
    "<@ints> <=|+=> <@ints> + <$int>", "<@reals> += <@reals> * <$real>", "<$cell>.<n|m> += <@ints>",
    "total += <@ints>",
    "<&int> = <int>", "<&int> = <int>", "<&int> <+|-|*|+>= <int>", "<&int> += <int>", "<&real> <=|+=> <real>",
    "<&real> += <real>", "<&duo> = <duo>", "<&cell> = <cell>", "<&ints> = <ints>", "<&reals> = <reals>",
    "<&int>, <&int> = <int>, <int>", "total = total * 31 + <int>", "total += <int>", "total += <&int>",
    "<typed|loose> <=|+=> <int>", "current = <cell>", "fill!(<ints>, <int>)", "println(<int>)",
    "<&chain> = <chain>", "mixed = <number>", "<bool> && (<&int> = <int>)", "total += @inbounds <$ints>[<1|2|3>]",
    "println(<real>, \" \", <maybe>, \" \", <number>)",
]
RISKY_STATEMENTS = ["total += div(<int>, <int>)", "total += <$maybe>", "total += Int(<number>)", "@assert <bool>",
                    "total += UInt8(<int>)", "total += <ints>[<int>]", "<&chain> = Chain(<int>)",
                    "<bool> && (total += <$ints>[<9|40|1000000000>])"]
RESIZES = ["length(V) < 40 && push!(V, <int>)", "length(V) > 7 && pop!(V)", "length(V) > 7 && resize!(V, 7)",
           "length(V) < 30 && append!(V, [1, 2, 3])", "copyto!(V, 2, <ints>, 1, 4)"]
RANGES = ["1:<3|7|LIMIT|EIGHT-1>", "1:length(V)", "eachindex(V)", "eachindex(V)", "2:length(V)-1", "length(V):-1:1",
          "1:2:length(V)", "1:mod(<int>, 9)", "mod1(<int>, 3):mod(<int>, 8)", "Countdown(<3|7>)"]
HOLE = re.compile(r"<([$&@]?[a-z]+|#|[^<>|]+(?:\|[^<>|]+)+)>")


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    is_counter: bool = False
    indexes: str = ""  # The vector whose indices a counter runs over.


@dataclass(frozen=True)
class Signature:
    name: str
    kinds: list[str]
    result: str
    cost: int


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.risk = self.random.choice([0.01, 0.04, 0.1])
        # Few kinds in one program make its references meet more often.
        self.kinds = ["int", "ints", "cell", *self.random.sample(OBJECTS, 2), *self.random.sample(sorted(TYPES), 2)]
        self.lines: list[str] = []
        self.variables: list[Variable] = []
        self.functions: list[Signature] = []
        self.names = self.indent = self.cost = 0
        self.trips = 1
        self.result = ""  # The kind that the function being written returns.

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def names_of(self, kind: str) -> list[str]:
        return [variable.name for variable in self.variables if variable.kind == kind]

    def variable(self, kind: str) -> str:
        return self.random.choice(self.names_of(kind) or [self.expand(EXPRESSIONS[kind][0], 0)])

    def pick(self, templates: list[str]) -> str:
        """Prefers those that use the objects at hand: a fresh one aliases nothing."""
        usable = [template for template in templates
                  if all(self.names_of(kind) for kind in re.findall(r"<[$@]?([a-z]+)>", template) if kind in OBJECTS)]
        return self.random.choice(usable if usable and self.chance(0.95) else templates)

    def index(self, vector: str, depth: int) -> str:
        counters = [variable for variable in self.variables if variable.is_counter]
        own = [counter.name for counter in counters if counter.indexes == vector]
        if counters and self.chance(3 * self.risk):
            return self.random.choice(counters).name + self.random.choice(["", "", "+1", "-1", "*2"])
        if own and self.chance(0.8):
            return self.random.choice(["I", "I", "I", "max(I-1, 1)", "end+1-I"]).replace("I", own[-1])
        if counters and self.chance(0.3):
            return f"mod1({self.random.choice(counters).name}{self.expand('<+0|+1|-1>')}, 3)"
        return self.expand("<1|2|3|end>" if self.chance(0.5) else "mod1(<int>, <3|end>)", depth)

    def element(self, kind: str, depth: int) -> str:
        looped = [counter.indexes for counter in self.variables if counter.indexes in self.names_of(kind)]
        vector = self.random.choice(looped) if looped and self.chance(0.6) else self.expression(kind, depth)
        return f"{vector}[{self.index(vector, depth)}]"

    def expression(self, kind: str, depth: int) -> str:
        if self.names_of(kind) and self.chance(0.8 if depth <= 0 or kind in OBJECTS else 0.2):
            return self.variable(kind)
        return self.expand(self.pick(EXPRESSIONS[kind]) if depth > 0 else EXPRESSIONS[kind][0], depth - 1)

    def fill_hole(self, hole: str, depth: int) -> str:
        if "|" in hole:
            return self.random.choice(hole.split("|"))
        if hole == "#":
            return self.index("?", depth)
        if hole[0] == "$":
            return self.variable(hole[1:])
        if hole[0] == "@":
            return self.element(hole[1:], depth)
        if hole[0] == "&":
            return self.expand(self.pick(PLACES[hole[1:]]), depth - 1)
        return self.expression(hole, depth)

    def expand(self, template: str, depth: int = 2) -> str:
        return HOLE.sub(lambda hole: self.fill_hole(hole[1], depth), template)

    def emit(self, line: str) -> None:
        self.lines.append("    " * self.indent + line)
        self.cost += self.trips

    @contextmanager
    def block(self, opening: str, *variables: Variable, trips: int = 1, closing: str = "end") -> Iterator[None]:
        self.emit(opening)
        outer = self.variables, self.trips
        self.variables, self.trips = self.variables + list(variables), self.trips * trips
        self.indent += 1
        yield
        self.indent -= 1
        self.variables, self.trips = outer
        if closing:
            self.emit(closing)

    def declare(self, kind: str, value: str = "") -> None:
        name = self.fresh(kind)
        self.emit(f"{name} = {value or self.expression(kind, 2)}")
        self.variables.append(Variable(name, kind))

    def reassign(self) -> None:
        variable = self.random.choice([variable for variable in self.variables if not variable.is_counter])
        self.emit(f"{variable.name} = {self.expression(variable.kind, 2)}")

    def call(self) -> None:
        affordable = [callee for callee in self.functions if self.cost + callee.cost * self.trips < MOST_COST]
        if affordable:
            callee = self.random.choice(affordable)
            self.cost += callee.cost * self.trips
            self.declare(callee.result, f"{callee.name}({', '.join(self.expression(k, 1) for k in callee.kinds)})")

    def branch(self) -> None:
        narrowed = self.names_of("maybe")
        if narrowed and self.chance(0.5):
            with self.block(f"if {narrowed[-1]} !== nothing"):
                self.declare("int", narrowed[-1])
                self.statements(2)
            return
        has_else = self.chance(0.5)
        with self.block(self.expand("if <bool>"), closing="" if has_else else "end"):
            self.statements(2)
        if has_else:
            with self.block(self.expand("elseif <bool>") if self.chance(0.3) else "else"):
                self.statements(2)

    def loop(self) -> None:
        name = self.fresh("i")
        kind = self.random.choice([kind for kind in self.kinds if kind in ELEMENTS])
        vector = self.variable(kind)
        if self.chance(0.15):
            opening, variable = f"for {name} in {vector}", Variable(name, ELEMENTS[kind])
        elif self.chance(0.15):
            self.emit(f"{name} = 0")
            opening, variable = f"while ({name} += 1) <= length({vector})", Variable(name, "int", True, vector)
        else:
            span = self.random.choice(RANGES)
            opening = f"for {name} in {self.expand(span, 1).replace('V', vector)}"
            variable = Variable(name, "int", True, vector if "V" in span or kind != "cells" and kind != "rows" else "")
        with self.block(opening, variable, trips=TRIPS):
            self.statements(4)
            if self.chance(0.2):
                leaves = "break" if not self.result or self.chance(0.7) else f"return <{self.result}>"
                self.emit(self.expand(f"<bool> && {self.random.choice([leaves, 'continue'])}"))
                self.statements(1)

    def statement(self) -> None:
        roll = self.random.random()
        if roll < (0.2 if self.trips == 1 else 0.12) and self.trips < TRIPS ** 3 and self.indent < 5:
            self.loop()
        elif 0.2 <= roll < 0.3 and self.indent < 5:
            self.branch()
        elif 0.3 <= roll < 0.38:
            self.call()
        elif 0.38 <= roll < 0.44:
            self.declare(self.random.choice(self.kinds))
        elif 0.44 <= roll < 0.5:
            self.reassign()
        elif 0.5 <= roll < 0.54:
            self.emit(self.expand(self.random.choice(RESIZES), 1).replace("V", self.variable("ints")))
        else:
            self.emit(self.expand(self.pick(RISKY_STATEMENTS if self.chance(self.risk) else STATEMENTS)))

    def statements(self, most: int) -> None:
        for _ in range(self.random.randint(1, most)):
            self.statement()

    def recurse(self, name: str, params: list[Variable]) -> None:
        """Once at most, with the arguments of one kind shuffled."""
        with self.block("if !inside[1]"):
            self.emit("inside[1] = true")
            self.emit(f"{name}({', '.join(self.variable(param.kind) for param in params)})")
            self.emit("inside[1] = false")

    def function(self) -> None:
        name, result = self.fresh("f"), self.random.choice(self.kinds)
        params = [Variable(self.fresh(kind), kind) for kind in self.kinds[:5] + self.random.sample(self.kinds, 2)]
        written = [f"{param.name}::{TYPES[param.kind]}" if TYPES[param.kind] and self.chance(0.5) else param.name
                   for param in params]
        self.result = result
        macro = self.random.choice(["", "@noinline ", "@noinline ", "@inline "])
        self.cost = 0
        with self.block(f"{macro}function {name}({', '.join(written)})", *params, Variable("total", "int")):
            self.emit("global typed, loose, mixed, current")
            self.emit("total = 0")
            self.statements(3)
            if self.chance(0.3):
                self.recurse(name, params)
            self.loop()
            self.statements(3)
            self.emit("println(total)")
            self.emit(f"return {self.expression(result, 2)}")
        self.functions.append(Signature(name, [param.kind for param in params], result, self.cost))

    def scenario(self, number: int) -> None:
        self.cost, self.result = 0, ""
        with self.block(f"function scenario{number}()", Variable("total", "int")):
            self.emit("global typed, loose, mixed, current")
            self.emit("total = 0")
            for kind in self.kinds:
                self.declare(kind)
            for _ in range(2):
                self.call()
                self.statements(2)
            for variable in self.variables:
                self.emit(f"println({variable.name}{'.n' if variable.kind == 'chain' else ''})")


def generate(seed: int) -> str:
    generator = Generator(seed)
    for _ in range(FUNCTIONS):
        generator.function()
    for number in range(SCENARIOS):
        generator.scenario(number)
    calls = [f'ARGS[1] == "{number}" && scenario{number}()' for number in range(SCENARIOS)]
    return "\n".join([PRELUDE, *generator.lines, *calls, "println((shared, typed, loose, mixed, current))", ""])
