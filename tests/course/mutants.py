"""Small changes to a model answer, of the kinds that students make by mistake."""

import ast
import copy
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Div,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = [
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("mean", "sum"),
    ("any", "all"),
    ("floor", "ceil"),
    ("zeros", "ones"),
    ("cos", "sin"),
]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS}
DROPPED_CALLS = {"abs", "sqrt", "sort", "sorted", "sign", "exp", "log", "unique"}


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: str  # the changed statement, which is how a solution lists it
    source: str


def changes(node):
    """Yield (kind, replacement) for one node."""

    def but(**fields):
        new = copy.copy(node)
        vars(new).update(fields)
        return new

    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in OPERATORS:
        yield "operator", but(op=OPERATORS[type(node.op)]())
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.BitAnd() | ast.BitOr()):
            yield from [("term", node.left), ("term", node.right)]
        case ast.BinOp(op=ast.Div() | ast.Pow()):
            yield "term", node.left
        case ast.UnaryOp():
            yield "operator", node.operand
        case ast.Compare(ops=[first, *rest]):
            for other in COMPARISONS.get(type(first), []):
                yield "comparison", but(ops=[other(), *rest])
        case ast.keyword(arg="axis", value=ast.Constant(value=0 | 1 as axis)):
            yield "axis", but(value=ast.Constant(1 - axis))
        case ast.Attribute(attr="T"):
            yield "axis", node.value
        case ast.Constant(value=bool(value)):
            yield "constant", ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield "constant", ast.Constant(value + 1)
        case ast.Constant(value=float(value)):
            yield "constant", ast.Constant(2 * value or 1.0)
        case ast.Attribute(attr=name) if name in NAMES:
            yield "function", but(attr=NAMES[name])
        case ast.Call(func=ast.Name(id=name)) if name in NAMES:
            yield "function", but(func=ast.Name(NAMES[name]))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[argument]):
            if name in DROPPED_CALLS:
                yield "function", argument


def solution_lines(answer):
    regions = re.finditer(r"### BEGIN SOLUTION.*?### END SOLUTION", answer, re.DOTALL)
    ends = [[answer.count("\n", 0, place) + 1 for place in region.span()] for region in regions]
    return {line for first, last in ends for line in range(first, last)}


def every_mutant(answer):
    """Each answer that differs from the model answer by one change within its solution region."""
    tree, lines, found = ast.parse(answer), solution_lines(answer), {}

    def visit(parent, statement):
        for field, value in ast.iter_fields(parent):
            children = value if isinstance(value, list) else [value]
            for place, child in enumerate(children):
                if not isinstance(child, ast.AST):
                    continue
                for kind, new in changes(child) if getattr(child, "lineno", 0) in lines else []:
                    changed = [*children[:place], new, *children[place + 1 :]]
                    setattr(parent, field, changed if isinstance(value, list) else new)
                    line = ast.unparse(new if isinstance(new, ast.stmt) else statement)
                    mutant = Mutant(kind, line.partition("\n")[0], ast.unparse(tree))
                    found.setdefault(mutant.source, mutant)
                    setattr(parent, field, value)
                visit(child, child if isinstance(child, ast.stmt) else statement)

    visit(tree, None)
    return list(found.values())


def sample(mutants, most, seed):
    """At most this many, taking the kinds in turn so that constants do not crowd out the rest."""
    by_kind = defaultdict(list)
    for mutant in random.Random(seed).sample(mutants, len(mutants)):
        by_kind[mutant.kind].append(mutant)
    return [mutant for turn in zip_longest(*by_kind.values()) for mutant in turn if mutant][:most]
