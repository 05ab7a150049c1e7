#!/usr/bin/env python3
"""Generates Mini programs of any length, for measuring compile time. Every line of them runs.

Usage: large_programs.py many-functions|one-function LINES
"""
import sys
from collections.abc import Callable
from itertools import count

# In each template `@` stands for the number of the copy, so that no two copies can be merged.
# A module defines types and kernels of its own, and `run_@`, which uses them on a vector that all modules share.
MODULES = ["""\
mutable struct Rod@
    heat::Vector{Float64}
    loss::Float64
end

function cool_@!(rod::Rod@, source)
    for i in 2:length(rod.heat)-1
        rod.heat[i] += rod.loss * (rod.heat[i-1] - rod.heat[i+1]) + source[i]
    end
    return nothing
end

function run_@(data)
    rod = Rod@(zeros(length(data)), 1 / (@ + 2))
    for step in 1:3
        cool_@!(rod, data)
    end
    return rod.heat[2] + rod.heat[end-1]
end

""", """\
struct Point@{T<:Real}
    x::T
    y::T
end

Base.:+(a::Point@, b::Point@) = Point@(a.x + b.x, a.y + b.y)
norm_@(p::Point@) = sqrt(p.x^2 + p.y^2)

function run_@(data)
    path = [Point@(0.0, @.0)]
    for value in data
        push!(path, path[end] + Point@(value, 0.5))
    end
    longest = 0.0
    for point in path
        longest = max(longest, norm_@(point))
    end
    return longest
end

""", """\
function table_@(data, n)
    table = zeros(n, n)
    for j in 1:n, i in 1:n
        table[i, j] = data[i] * data[j] + @
    end
    return table
end

function run_@(data)
    table = table_@(data, length(data) ÷ 2)
    trace = 0.0
    for k in 1:size(table, 1)
        trace += table[k, k]
    end
    return trace
end

""", """\
function find_@(data, wanted)
    low, high = 1, length(data)
    while low <= high
        middle = (low + high) >> 1
        if data[middle] < wanted
            low = middle + 1
        elseif data[middle] > wanted
            high = middle - 1
        else
            return middle
        end
    end
    return nothing
end

function run_@(data)
    place = find_@(data, @ % 40 / 4)
    if place === nothing
        println("search @: absent")
        return 0.0
    end
    return data[place]
end

"""]

# Passages of one long function, which all work on the same few variables.
PASSAGES = ["""\
    for i in 2:length(data)-1
        work[i] = 0.5 * work[i] + (data[i-1] + data[i+1]) / @
    end
    total += work[2 + @ % 10]
""", """\
    steps = 0
    seed = @ + length(data)
    while seed > 1 && steps < 50
        seed = iseven(seed) ? seed ÷ 2 : 3 * seed + 1
        steps += 1
    end
    tally.count += steps
""", """\
    if total > tally.limit
        total -= tally.limit
        tally.limit += @
    elseif tally.count % 7 == @ % 7
        println("passage @: ", tally.count)
    end
""", """\
    pair_@ = zeros(2)
    pair_@[1 + tally.count % 2] = data[1 + @ % length(data)]
    total += abs(pair_@[1] - pair_@[2])
"""]

DATA = """\
function samples(n)
    data = zeros(n)
    for i in 1:n
        data[i] = i / 2
    end
    return data
end

"""


def copies(templates: list[str], lines: int, extra_lines_each: int) -> list[str]:
    texts = []
    for number in count(1):
        texts.append(templates[number % len(templates)].replace("@", str(number)))
        lines -= texts[-1].count("\n") + extra_lines_each
        if lines <= 0:
            break
    return texts


def many_functions(lines: int) -> str:
    modules = copies(MODULES, lines - DATA.count("\n"), extra_lines_each=1)
    calls = "".join(f"    total += run_{number}(data)\n" for number in range(1, len(modules) + 1))
    return (f"{DATA}{''.join(modules)}function main(data)\n    total = 0.0\n{calls}    return total\nend\n\n"
            "println(main(samples(20 + length(ARGS))))\n")


def one_function(lines: int) -> str:
    head = (f"mutable struct Tally\n    count::Int\n    limit::Float64\nend\n\n{DATA}"
            "function main(data, work, tally)\n    total = 0.0\n")
    body = "".join(copies(PASSAGES, lines - head.count("\n"), extra_lines_each=0))
    return f"{head}{body}    return total\nend\n\nprintln(main(samples(20 + length(ARGS)), zeros(99), Tally(0, 9.0)))\n"


SHAPES: dict[str, Callable[[int], str]] = {"many-functions": many_functions, "one-function": one_function}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    print(SHAPES[sys.argv[1]](int(sys.argv[2])), end="")
