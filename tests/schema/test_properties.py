"""Seeded properties of the compiler, with the jsonschema library as the judge."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from deg.schema import SchemaError, compile_schema, keywords
from deg.schema.jsontext import JsonFault, read_json
from deg.schema.plan import Leaf, walk
from deg.schema.source import check_source
from deg.schema.validation import validate

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

scalars = st.sampled_from([None, True, False, -1, 0, 1, 2, 2.5, 3, "", "a", "ab", "abc", "B1"])
names = st.sampled_from(["a", "b", "a/b", "~", "*", "", "type", "é"])
counts = st.integers(0, 3)
types = st.sampled_from(keywords.TYPES)
SCALAR_KEYWORDS = {
    "type": types | st.lists(types, min_size=1, max_size=3, unique=True),
    "enum": st.lists(scalars, min_size=1, max_size=5),
    "const": scalars,
    "pattern": st.sampled_from(["^a", "b$", "[0-9]"]),
    "multipleOf": st.sampled_from([2, 0.5]),
    **dict.fromkeys(["minLength", "maxLength", *sorted(keywords.BOUNDS)], counts),
}


def some_of(choices):
    keys = st.lists(st.sampled_from(list(choices)), min_size=1, max_size=3, unique=True)
    return keys.flatmap(lambda chosen: st.fixed_dictionaries({k: choices[k] for k in chosen}))


def combined(inner):
    branches = st.lists(inner, min_size=1, max_size=3)
    return {"allOf": branches, "anyOf": branches, "not": inner, **SCALAR_KEYWORDS}


def structured(inner):
    return combined(inner) | {
        "properties": st.dictionaries(names, inner, min_size=1, max_size=3),
        "required": st.lists(names, max_size=2, unique=True),
        "items": inner,
        "prefixItems": st.lists(inner, min_size=1, max_size=2),
        "oneOf": st.lists(inner, min_size=1, max_size=2),
        "additionalProperties": inner | st.booleans(),
    }


plain = some_of(SCALAR_KEYWORDS)
scalar_schemas = st.recursive(plain, lambda inner: some_of(combined(inner)), max_leaves=5)
schemas = st.recursive(plain, lambda inner: some_of(structured(inner)), max_leaves=8)


def json_of(leaves, keys):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
        max_leaves=12,
    )


results = json_of(scalars, names)
keyword_names = st.sampled_from(sorted(keywords.KNOWN))
words = st.sampled_from([*keywords.TYPES, "#", "#/items", "#a", "x.json", "//[", "(", "decide"])
junk = st.dictionaries(keyword_names, json_of(scalars | words, keyword_names), max_size=3)


def compiled(schema):
    try:
        return compile_schema(schema)
    except SchemaError:
        return None


def at(value, loc):
    for step in loc:
        value = value[step]
    return value


@seeded
@given(scalar_schemas, st.lists(scalars, min_size=6, max_size=6))
def test_a_leaf_allows_nothing_that_the_library_refuses(schema, values):
    plan, judge = compiled(schema), Draft202012Validator(schema)
    if plan and isinstance(leaf := plan.root, Leaf):
        allowed = [value for value in values if not leaf.constraints.rejects(value)]
        assert all(map(judge.is_valid, [*allowed, *leaf.choices, *[None] * leaf.nullable]))


@seeded
@given(plain, st.lists(scalars, min_size=6, max_size=6))
def test_without_combinators_a_leaf_agrees_with_the_library(schema, values):
    plan, judge = compiled(schema), Draft202012Validator(schema)
    if plan and isinstance(plan.root, Leaf):
        for value in values:
            assert (plan.root.constraints.rejects(value) is None) == judge.is_valid(value)


@seeded
@given(schemas, results)
def test_leaves_have_their_own_paths_and_the_verdict_is_the_librarys(schema, result):
    if plan := compiled({"properties": {"x": schema, "y": {"type": "string"}}}):
        paths = [leaf.path for leaf in plan.leaves]
        assert len(set(paths)) == len(paths)
        for part in (*walk(plan.root), *plan.warnings):
            assert at(plan.schema, part.loc) is not None
        verdict = Draft202012Validator(schema).is_valid(result)
        assert (not validate(plan, {"x": result})) == verdict


@seeded
@given(schemas)
def test_moving_a_schema_behind_a_reference_changes_nothing(schema):
    def outline(root):
        plan = compiled(root)
        return plan and [
            (leaf.path, leaf.kind, leaf.forms, leaf.choices, leaf.may_be_absent, leaf.constraints)
            for leaf in plan.leaves
        ]

    moved = {"properties": {"x": {"$ref": "#/$defs/x"}}, "$defs": {"x": schema}}
    assert outline(moved) == outline({"properties": {"x": schema}})


@settings(seeded, max_examples=300)
@given(junk, results)
def test_any_json_is_compiled_or_refused_at_a_place_in_it(schema, result):
    text = json.dumps(schema, indent=1)
    check = check_source(text)
    assert (check.plan is None) == any(problem.is_error for problem in check.problems)
    assert all(0 <= p.span[0] < p.span[1] <= len(text) for p in check.problems)
    if check.plan:
        for problem in validate(check.plan, result):
            at(result, problem.loc)


@settings(seeded, max_examples=300)
@given(
    json_of(scalars | st.text(), st.text()), st.integers(0), st.text('{}[]",:\\ \n1e-“', max_size=1)
)
def test_the_json_reader_agrees_with_pythons_on_damaged_text(value, position, typed):
    text = json.dumps(value, ensure_ascii=False)
    position %= len(text)
    text = text[:position] + typed + text[position + 1 :]
    try:
        expected = [json.loads(text)]
    except ValueError:
        expected = []
    try:
        parsed = read_json(text)
    except JsonFault as fault:
        assert not expected or "already" in str(fault)
        assert 0 <= fault.span[0] <= fault.span[1] <= len(text)
    else:
        assert [parsed.value] == expected
        for loc, (start, end) in parsed.values.items():
            assert json.loads(text[start:end]) == at(parsed.value, loc)
