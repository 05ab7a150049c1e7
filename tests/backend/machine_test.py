"""Processors, debuggers, and what LLVM is given to do."""
import re
import subprocess

from harness.sandbox import Sandbox, expect_status

SUM = """\
function total(v)
    s = 0
    for x in v
        s += x
    end
    return s
end
println(total(fill(3, 1000 + length(ARGS))))
"""

VARIABLES = """\
mutable struct Body
    id::Int
    mass::Float64
end
function weigh(body, scale, label)
    heavy = body.mass > 1.0
    result = body.mass * scale
    println(label, heavy)
    return result
end
println(weigh(Body(7, 2.5), 3, "heavy: "))
"""


def test_every_level_of_processor_runs_or_says_why_not(box: Sandbox) -> None:
    box.write("a.mini", SUM)
    for cpu in "x86-64", "native":
        assert expect_status(box.minic("run", f"--cpu={cpu}", "a.mini"), 0).output == "3000\n"
    for cpu in "x86-64-v4", "knl":
        result = box.minic("run", f"--cpu={cpu}", "a.mini")
        if result.output != "3000\n":
            expect_status(result, 1, f"too old for a program compiled with --cpu={cpu}")


def test_an_unknown_instruction_is_blamed_on_the_processor(box: Sandbox) -> None:
    box.write("a.mini", SUM)
    assembly = expect_status(box.minic("--emit=asm", "--all", "--cpu=core2", "a.mini"), 0).output
    box.write("a.s", re.sub(r"(?m)^mini_main:.*", "mini_main: ud2", assembly))
    expect_status(box.run("cc", "a.s", box.build / "minirt.o", "-lm"), 0)
    expect_status(box.run("./a.out"), 1, "too old for a program compiled with --cpu=core2")


def test_gdb_prints_variables(box: Sandbox) -> None:
    box.write("a.mini", VARIABLES)
    expect_status(box.minic("-g", "-O0", "a.mini"), 0)
    commands = ["break a.mini:8", "run", "print *body", "print scale", "print heavy", "print result",
                "print label.bytes"]
    output = box.run("gdb", "-nx", "-batch", *(f"--eval-command={command}" for command in commands), "./a").output
    values = re.findall(r"^\$\d+ = (?:0x\w+ (?:<.*?> )?)?(.*)", output, re.M)
    assert values == ["{id = 7, mass = 2.5}", "3", "true", "7.5", '"heavy: "'], output


def test_gdb_steps_from_one_top_level_statement_to_the_next(box: Sandbox) -> None:
    box.write("a.mini", "println(1)\nprintln(2)\nprintln(3)\n")
    expect_status(box.minic("-g", "-O0", "a.mini"), 0)
    commands = ["tbreak a.mini:1", "run", "step", "next", "next"]
    output = box.run("gdb", "-nx", "-batch", *(f"--eval-command={command}" for command in commands), "./a").output
    assert re.findall(r"^(\d)\tprintln", output, re.M)[-2:] == ["2", "3"], output


def test_an_endless_loop_stays(box: Sandbox) -> None:
    box.write("a.mini", "function spin(n)\n    while n >= 0\n        n |= 1\n    end\nend\nspin(length(ARGS))\n")
    expect_status(box.minic("a.mini"), 0)
    try:
        status = subprocess.run(box.folder / "a", timeout=0.3).returncode
    except subprocess.TimeoutExpired:
        return
    raise AssertionError(f"it ended with status {status}")


def test_many_functions_are_not_inlined_into_one(box: Sandbox) -> None:
    steps = "".join(f"    x = xor(x * {3 + 2 * i}, x >> {1 + i % 60})\n" for i in range(60))
    functions = "".join(f"function f{i}(x)\n    x += {i}\n{steps}    return x\nend\n" for i in range(60))
    calls = "".join(f"    x = f{i}(x)\n" for i in range(60))
    box.write("a.mini", f"{functions}function main(x::Int)\n{calls}    return x\nend\n")
    module = expect_status(box.minic("--emit=llvm-opt", "a.mini"), 0).output
    longest = max(body.count("\n") for body in re.findall(r"(?ms)^define .*?^}", module))
    assert 180 < longest < 4000, longest
