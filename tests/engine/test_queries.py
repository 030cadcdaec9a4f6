from deg.engine.context.queries import queries_of
from deg.model.query import Role
from deg.schema import compile_schema


def ask(schema):
    return {node.path: query for node, query in queries_of(compile_schema(schema)).items()}


def test_names_become_words_and_titles_that_repeat_them_are_dropped():
    name = {"type": "string", "title": "Full Name"}
    queries = ask({"title": "Order", "properties": {"billTo": {"properties": {"fullName": name}}}})
    assert queries["/billTo/fullName"].text == "bill to full name"


def test_each_sort_of_node_has_its_role():
    row = {"properties": {"sku": {"type": "string"}, "gift": {"type": "boolean"}}}
    properties = {
        "rows": {"type": "array", "items": row},
        "tags": {"type": "array", "items": {"type": "string"}},
        "ways": {"type": "array", "items": {"enum": ["bank_transfer", "USD"]}},
    }
    queries = ask({"properties": properties})
    roles = [queries[path].role for path in ("/rows", "/rows/*/sku", "/rows/*/gift", "/tags")]
    assert roles == [Role.ANCHOR, Role.CELL, Role.CHOICE, Role.ITEM]
    assert queries["/rows/*/gift"].options == ("yes", "no")
    assert queries["/ways"].options == ("bank transfer", "USD")


def test_a_scalar_at_the_root_is_asked_for_by_its_description():
    assert ask({"type": "number", "description": "Total due"})[""].text == "Total due"
