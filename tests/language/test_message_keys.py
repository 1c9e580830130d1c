"""The source and the English catalogue name the same message keys."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import deskwren
from deskwren.channels.telegram.commands.registry import ADMIN_COMMANDS, CUSTOMER_COMMANDS, STAFF_COMMANDS
from deskwren.desk.watches import _ENDS_WITHOUT_SHIPPING
from deskwren.knowledge.orders import OrderState, Payment, Problem, Proof
from deskwren.turn.burst import Apology
from deskwren.turn.translation import Failure
from deskwren_prompts import locale
from deskwren_storage.records import Kind, Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.requests import RequestKind

KEYS = set(locale("en")["messages"])

SOURCES = [path.read_text(encoding="utf-8") for path in Path(deskwren.__file__).parent.rglob("*.py")]
ASKABLE = [kind for kind in Kind if kind is not Kind.DETAIL]

# The keys that the source builds from a value, each with every value that it can take.
BUILT = {
    *Apology,
    *Failure,
    *(f"staff_say_needs_{kind}" for kind in (Kind.NAME, Kind.ORDER)),
    *(f"menu_{name}" for name in CUSTOMER_COMMANDS | ADMIN_COMMANDS | STAFF_COMMANDS),
    *(f"reason_{reason}" for reason in Reason),
    *(f"order_{problem.name.lower()}" for problem in Problem),
    *(f"{role}_wrote" for role in Role),
    *(f"speaker_{speaker}" for speaker in (*Role, "bot")),
    *(f"{prefix}_{kind}" for prefix in ("no", "your") for kind in ASKABLE),
    *(f"kind_{kind}" for kind in Kind),
    *(f"case_{state}" for state in ("resolved", "idle", "waiting", "taken", "flagged")),
    *(
        f"order_{field}"
        for field in ("status", "items", "total", "tracking", "payment", "refunded", "placed")
    ),
    *(f"order_{field}" for field in ("cancelled", "shipped", "expected", "delivered", "shipment", "carrier")),
    *(f"order_{field}" for field in ("link", "other_numbers")),
    *(f"order_state_{state}" for state in OrderState if state is not OrderState.UNKNOWN),
    *(f"order_payment_{payment}" for payment in Payment if payment is not Payment.UNKNOWN),
    *(f"request_{kind}{end}" for kind in RequestKind for end in ("", "_done", "_declined")),
    *(f"staff_request{end}" for end in ("", "_replaces", "_how", "_done", "_declined")),
    *(f"staff_proof_{proof or 'contact'}" for proof in Proof),
    *(f"watch_{state}" for state in (OrderState.SHIPPED, *_ENDS_WITHOUT_SHIPPING)),
}


def functions(trees):
    return [
        node
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]


@cache
def calls(function):
    return [node for node in ast.walk(function) if isinstance(node, ast.Call)]


def key_arguments(function, takers):
    """What a function passes as a key. `takers` gives the key's position for each function that takes one."""
    for call in calls(function):
        callee, arguments = call.func, call.args
        if getattr(callee, "id", "") == "map":
            callee, arguments = arguments[0], arguments[1:]
        position = takers.get((type(callee), getattr(callee, "id", None) or getattr(callee, "attr", None)))
        if position is not None:
            yield from arguments[position : position + 1]


def key_takers(trees):
    """`translate`, and every function that hands one of its parameters on as a key."""
    takers, known = {(ast.Name, "translate"): 1}, 0
    found = functions(trees)
    while known < len(takers):
        known = len(takers)
        for function in found:
            names = [one.arg for one in (*function.args.posonlyargs, *function.args.args)]
            is_method = names[:1] == ["self"]
            for key in key_arguments(function, takers):
                if isinstance(key, ast.Name) and key.id in names[is_method:]:
                    called_as = ast.Attribute if is_method else ast.Name
                    takers.setdefault((called_as, function.name), names[is_method:].index(key.id))
    return takers


def literals(node, function, seen=()):
    """The strings that an expression can be, through conditions, local variables and loops."""
    match node:
        case ast.Constant(str(text)) if text:
            yield text
        case ast.IfExp():
            yield from literals(node.body, function, seen)
            yield from literals(node.orelse, function, seen)
        case ast.List(parts) | ast.Dict(parts) | ast.BoolOp(values=parts):
            for part in parts:
                yield from literals(part, function, seen)
        case ast.Tuple(parts):
            for part in parts:
                yield from literals(part.elts[0] if isinstance(part, ast.Tuple) else part, function, seen)
        case ast.Call(ast.Attribute(owner, "items")):
            yield from literals(owner, function, seen)
        case ast.Name(name) if name not in seen:
            for binding in ast.walk(function):
                match binding:
                    case (
                        ast.Assign([ast.Name(bound)], value)
                        | ast.For(ast.Name(bound) | ast.Tuple([ast.Name(bound), *_]), value)
                        | ast.comprehension(ast.Name(bound) | ast.Tuple([ast.Name(bound), *_]), value)
                    ) if bound == name:
                        yield from literals(value, function, (*seen, name))


def keys_named(sources):
    trees = list(map(ast.parse, sources))
    takers = key_takers(trees)
    return {
        text
        for function in functions(trees)
        for key in key_arguments(function, takers)
        for text in literals(key, function)
        # Other methods of the same name take whole sentences.
        if re.fullmatch(r"\w+", text)
    }


def test_the_source_and_the_catalogue_have_the_same_keys():
    named = keys_named(SOURCES) | BUILT
    assert (sorted(named - KEYS), sorted(KEYS - named)) == ([], [])


@pytest.mark.parametrize(
    "body",
    [
        "translate(language, 'misspelt')",
        "visit.tell(tx, 'misspelt' if tx else 'misspelt')",
        "key = 'misspelt'; visit.tell(tx, key)",
        "[visit.words(title) for title, lines in (('misspelt', []),)]",
    ],
)
def test_a_misspelt_key_is_seen(body):
    source = f"""
class Visit:
    def words(self, key): return translate(self.language, key)
    def tell(self, tx, key): self.answer(tx, self.words(key))
def command(visit, tx): {body}
"""
    assert keys_named([source]) == {"misspelt"}
