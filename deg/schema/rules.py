"""Parses the rules of `x-deg-checks`. Python's parser reads them, and nothing is ever executed."""

import ast
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from decimal import Decimal
from itertools import pairwise

from deg import pointers
from deg.parsers.parsed_value import Form
from deg.schema import check_digits
from deg.schema.expressions import (
    CHECK_DIGIT,
    GIVEN,
    SUM,
    UNIQUE,
    Constant,
    Expression,
    Operation,
    Reference,
    Rule,
    Type,
)
from deg.schema.keywords import suggestion
from deg.schema.plan import Array, Leaf, Node, Record
from deg.schema.values import is_number, shown

MAX_LENGTH = 500
"""Characters in a rule."""
_MAX_DEPTH = 100

_CONNECTIVES = ("and", "or", "not")
RESERVED = (*_CONNECTIVES, "true", "false")
"""A field with such a name goes in backticks."""
_EXAMPLE = '"sum(items.amount) == total"'
TOKEN = re.compile(r""""[^"]*"|'[^']*'|`[^`]+`|\d[\w.]*|[^\s!-/:-@\[-^`{-~×−≤≥≠“”‘’]+|\S""")
_SIGNS = {"×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!="}
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_COMPARISONS = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<"},
    **{ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_ARITIES = {SUM: 1, "count": 1, "abs": 1, "requires": 2, CHECK_DIGIT: 2} | dict.fromkeys(
    check_digits.COMMON, 1
)
_FUNCTIONS = (*_ARITIES, UNIQUE)
_FORM_TYPES = {
    **{Form.NUMBER: Type.NUMBER, Form.INTEGER: Type.NUMBER, Form.BOOLEAN: Type.CONDITION},
    **{Form.DATE: Type.DATE, Form.DATE_TIME: Type.DATE, Form.TIME: Type.TIME},
}


class RuleError(ValueError):
    """The message says what is wrong with the rule."""


def parse_rule(text: str, record: Record) -> Rule:
    """Its names are the fields of `record`. Raises `RuleError`."""
    if len(text) > MAX_LENGTH:
        raise RuleError(f"a rule may have at most {MAX_LENGTH} characters")
    parser = _Parser(record)
    source = TOKEN.sub(parser.token, " ".join(text.splitlines())).strip()
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        if re.search(r"(?<![<>=!])=(?!=)", source):
            raise RuleError('"is equal to" is written ==') from None
        advice = f"a rule reads like {_EXAMPLE}, and a name with spaces goes in `backticks`"
        raise RuleError(f"{shown(text)} cannot be read; {advice}") from None
    if _depth(tree) > _MAX_DEPTH:
        raise RuleError(f"a rule may have at most {_MAX_DEPTH} operations inside one another")
    condition = parser.rule(tree)
    if not any(references(condition)):
        raise RuleError("the rule names no field")
    return Rule(text, condition)


def references(expression: Expression) -> Iterator[Reference]:
    if isinstance(expression, Reference):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from references(operand)


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level := [below for node in level for below in ast.iter_child_nodes(node)]:
        depth += 1
    return depth


class _Parser:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._words: list[str] = []
        """The rule's names and literals. Python sees only their numbers, so `from` is a name."""
        self._leaves: dict[str, Leaf] = {}
        self._summed: list[Reference] | None = None
        """Inside `sum`, the lists that it has named so far."""

    def token(self, match: re.Match[str]) -> str:
        word = _SIGNS.get(match[0], match[0])
        if word in _CONNECTIVES or not (re.search(r"\w", word) or word[0] in "\"'`"):
            return word
        self._words.append(word)
        return f" _{len(self._words) - 1} "

    def _word(self, node: ast.Name) -> str:
        if not re.fullmatch(r"_\d+", node.id):
            raise RuleError(f"{shown(node.id)} is not a field")
        return self._words[int(node.id[1:])]

    def rule(self, node: ast.expr) -> Expression:
        match node:
            case ast.Call(ast.Name() as function, arguments, []) if self._word(function) == UNIQUE:
                fields = tuple(map(self._reference, arguments))
                if any(field.type is Type.LIST for field in fields):
                    raise RuleError(f"{UNIQUE}(…) takes single values, not a list")
                return Operation(Type.CONDITION, UNIQUE, fields)
        return self.condition(node)

    def condition(self, node: ast.expr) -> Expression:
        if isinstance(node, ast.BoolOp):
            name = "and" if isinstance(node.op, ast.And) else "or"
            return Operation(Type.CONDITION, name, tuple(map(self.condition, node.values)))
        found = self._value(node)
        if isinstance(found, Reference):
            return Operation(Type.CONDITION, GIVEN, (found,))
        if found.type is not Type.CONDITION:
            raise RuleError(f"this gives {found.type}; compare it with something, as in {_EXAMPLE}")
        return found

    def _number(self, node: ast.expr) -> Expression:
        return _of_type(self._value(node), Type.NUMBER)

    def _value(self, node: ast.expr) -> Expression:
        match node:
            case ast.Name() | ast.Attribute():
                return self._literal(node) or self._reference(node)
            case ast.UnaryOp(ast.Not(), operand):
                return Operation(Type.CONDITION, "not", (self.condition(operand),))
            case ast.UnaryOp(ast.USub(), operand):
                if isinstance(number := self._number(operand), Constant):
                    return Constant(Type.NUMBER, -Decimal(number.value))
                return Operation(Type.NUMBER, "-", (Constant(Type.NUMBER, Decimal(0)), number))
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                first = self._value(left)
                wanted = (
                    Type.DATE if (first.type, type(op)) == (Type.DATE, ast.Sub) else Type.NUMBER
                )
                operands = _of_type(first, wanted), _of_type(self._value(right), wanted)
                return Operation(Type.NUMBER, _ARITHMETIC[type(op)], operands)
            case ast.BoolOp(ast.Or(), [first_choice, *rest]):
                first = self._value(first_choice)
                others = (_of_type(self._value(each), first.type) for each in rest)
                if first.type not in (Type.CONDITION, Type.LIST):
                    return Operation(first.type, "or", (first, *others))
                raise RuleError(f"inside a comparison, {first.type} cannot be followed by or")
            case ast.Compare(left, ops, others) if all(type(op) in _COMPARISONS for op in ops):
                sides = pairwise(map(self._value, (left, *others)))
                names = (_COMPARISONS[type(op)] for op in ops)
                parts = tuple(map(self._comparison, names, sides))
                return Operation(Type.CONDITION, "and", parts) if parts[1:] else parts[0]
            case ast.Call(ast.Name() as function, arguments, []):
                return self._call(self._word(function), arguments)
        raise RuleError(
            "a rule can use only fields, numbers, text in quotes, + - * /, comparisons, "
            f"and, or, not, and the functions {', '.join(_FUNCTIONS)}"
        )

    def _literal(self, node: ast.Name | ast.Attribute) -> Constant | None:
        word = self._word(node) if isinstance(node, ast.Name) else ""
        if word in ("true", "false"):
            return Constant(Type.CONDITION, word == "true")
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", word):
            return Constant(Type.NUMBER, Decimal(word))
        if word[1:] and word[0] in "\"'":
            return Constant(Type.TEXT, word[1:-1])
        return None

    def _names(self, node: ast.expr) -> list[str]:
        if isinstance(node, ast.Attribute):
            return [*self._names(node.value), *self._names(ast.Name(node.attr))]
        if not isinstance(node, ast.Name):
            raise RuleError("only a field's name can stand here")
        return [self._word(node).strip("`")]

    def _reference(self, syntax: ast.expr) -> Reference:
        node: Node = self._record
        path = label = ""
        for name in self._names(syntax):
            if isinstance(node, Array):
                node, path = self._row_of(node, Reference(Type.LIST, path, label))
            known = {n.name: n for n in node.properties} if isinstance(node, Record) else {}
            if name not in known:
                place = f"in {shown(node.name)}" if node.name and path else "in this object"
                raise RuleError(f"there is no field {shown(name)} {place}{suggestion(name, known)}")
            node, path = known[name], pointers.child(path, name)
            label = node.label
        if isinstance(node, Array) and self._summed is not None:
            node, path = self._row_of(node, Reference(Type.LIST, path, label))
        if isinstance(node, Array):
            return Reference(Type.LIST, path, label)
        if not isinstance(node, Leaf):
            raise RuleError(f"{shown(label)} is not a single value; name one of its fields")
        self._leaves[path] = node
        return Reference(rule_type(node), path, label)

    def _row_of(self, array: Array, reference: Reference) -> tuple[Node, str]:
        if self._summed is None:
            raise RuleError(
                f"{shown(reference.label)} is a list; use sum(…) or count(…), "
                'or put the rule in its "items" to check each row'
            )
        if self._summed and reference != self._summed[0]:
            raise RuleError("sum(…) adds up the rows of one list")
        self._summed.append(reference)
        return array.item, pointers.child(reference.path, pointers.ANY_ITEM)

    def _comparison(self, name: str, sides: tuple[Expression, Expression]) -> Expression:
        left, right = sides
        field, other = (right, left) if isinstance(left, Constant) else sides
        if field.type is Type.LIST:
            raise RuleError("a list cannot be compared; use sum(…) or count(…)")
        if name not in ("==", "!=") and field.type in (Type.TEXT, Type.CONDITION):
            raise RuleError(
                f'{_named(field)} is {field.type}, so {name} cannot compare it; make it a "number",'
                ' or give it "format": "date"'
            )
        if isinstance(field, Reference) and isinstance(other, Constant) and other.type is Type.TEXT:
            choices = [each for each in self._leaves[field.path].choices if isinstance(each, str)]
            if choices and other.value not in choices:
                hint = suggestion(str(other.value), choices)
                raise RuleError(f"{shown(other.value)} is not a choice of {_named(field)}{hint}")
        return Operation(
            Type.CONDITION, name, (_of_type(left, field.type), _of_type(right, field.type))
        )

    def _call(self, name: str, arguments: Sequence[ast.expr]) -> Expression:
        if name == UNIQUE:
            raise RuleError(f"{UNIQUE}(…) must be a rule of its own")
        if name not in _ARITIES:
            hint = suggestion(name, _FUNCTIONS) or f"; use one of {', '.join(_FUNCTIONS)}"
            raise RuleError(f"{shown(name)} is not a function{hint}")
        if len(arguments) != _ARITIES[name]:
            raise RuleError(f"{name}(…) takes {('one value', 'two values')[_ARITIES[name] - 1]}")
        first = arguments[0]
        if name == SUM:
            return self._sum(first)
        if name == "count":
            return Operation(Type.NUMBER, name, (_of_type(self._reference(first), Type.LIST),))
        if name == "abs":
            return Operation(Type.NUMBER, name, (self._number(first),))
        if name == "requires":
            return Operation(Type.CONDITION, name, tuple(map(self.condition, arguments)))
        if name == CHECK_DIGIT:
            module = self._value(arguments[1])
        else:
            module = Constant(Type.TEXT, check_digits.COMMON[name][0])
        if not (isinstance(module, Constant) and check_digits.validator(str(module.value))):
            raise RuleError(f'{name}(…) ends with a number that python-stdnum knows, like "gb.nhs"')
        field = _of_type(self._reference(first), Type.TEXT)
        return Operation(Type.CONDITION, CHECK_DIGIT, (field, module))

    def _sum(self, argument: ast.expr) -> Expression:
        if self._summed is not None:
            raise RuleError("sum(…) cannot be used inside another")
        self._summed = lists = list[Reference]()
        each = self._number(argument)
        self._summed = None
        if not lists:
            raise RuleError(f"sum(…) adds up a list's rows, as in {_EXAMPLE}")
        return Operation(Type.NUMBER, SUM, (lists[0], each))


def rule_type(leaf: Leaf) -> Type:
    if leaf.choices and all(isinstance(choice, bool) for choice in leaf.choices):
        return Type.CONDITION
    if leaf.choices and all(map(is_number, leaf.choices)):
        return Type.NUMBER
    return _FORM_TYPES.get(leaf.forms[0], Type.TEXT) if leaf.forms else Type.TEXT


def _of_type(found: Expression, wanted: Type) -> Expression:
    """Text in quotes is taken for a date or a time where one is wanted."""
    if isinstance(found, Constant) and found.type is Type.TEXT and wanted in (Type.DATE, Type.TIME):
        try:
            (datetime if wanted is Type.DATE else time).fromisoformat(str(found.value))
        except ValueError:
            example = '"2025-12-31"' if wanted is Type.DATE else '"17:30"'
            raise RuleError(f"{shown(found.value)} is not {wanted} like {example}") from None
        return Constant(wanted, found.value)
    if found.type is not wanted:
        raise RuleError(f"{_named(found)} is {found.type}, where {wanted} is needed")
    return found


def _named(found: Expression) -> str:
    if isinstance(found, Operation):
        return "a part of the rule"
    return shown(found.label if isinstance(found, Reference) else str(found.value))
