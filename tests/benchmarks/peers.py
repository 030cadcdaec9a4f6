"""How people fill a schema without this project, for speed.py to run beside it."""

import json

import llguidance
import llguidance.hf
import llguidance.torch
import pydantic_core
import torch
from transformers import AutoModelForCausalLM, AutoModelForQuestionAnswering, AutoTokenizer

from deg import registry
from deg.engine.context.queries import queries_of, question_of
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner


class QuestionAField:
    """One fp32 question a field over the whole text, with the settings of transformers' pipeline.

    It is given this project's questions, and its parsers to type the answers with.
    """

    def __init__(self):
        folder = registry.locate(registry.find_model(registry.DEFAULT_MODEL).part("reader"))
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForQuestionAnswering.from_pretrained(folder).eval()

    def fill(self, request):
        result, text = {}, request.context_text
        scanner, queries = Scanner(text, request.options.conventions), queries_of(request.plan)
        for leaf in request.plan.leaves:
            *parents, name = leaf.path.removesuffix("/*").split("/")[1:]
            within = result
            for parent in parents:
                within = within.setdefault(parent, {})
            span = self._answer(question_of(queries[leaf]), text)
            value = span and _typed(scanner, text, span, (*leaf.forms, Form.STRING)[0])
            within[name] = [value] * (value is not None) if leaf.path.endswith("/*") else value
        return result

    @torch.no_grad()
    def _answer(self, question, text):
        windows = self._tokenizer(
            question,
            text,
            truncation="only_second",
            max_length=384,
            stride=128,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        best, none = (0.0, None), 1.0
        for number, ids in enumerate(windows["input_ids"]):
            out = self._model(torch.tensor([ids]))
            barred = torch.tensor([part != 1 for part in windows.sequence_ids(number)])
            barred[0] = False
            starts, ends = (
                logits[0].masked_fill(barred, -1e4).softmax(0)
                for logits in (out.start_logits, out.end_logits)
            )
            none = min(none, float(starts[0] * ends[0]))
            pairs = (starts[1:, None] * ends[1:]).triu().tril(29)
            first, last = divmod(int(pairs.argmax()), len(pairs))
            offsets = windows["offset_mapping"][number][1:]
            if pairs.max() > best[0]:
                best = float(pairs.max()), (offsets[first][0], offsets[last][1])
        return best[1] if best[0] > none else None


def _typed(scanner, text, span, form):
    if form is Form.STRING:
        return text[slice(*span)]
    inside = (r for r in scanner.scan(form) if span[0] < r.span[1] and r.span[0] < span[1])
    return next((reading.value for reading in inside if not reading.fragment), None)


class ConstrainedJson:
    """SmolLM2 writes the JSON greedily, with llguidance holding it to the schema."""

    MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
    MOST_TOKENS = 400

    def __init__(self):
        self._tokenizer = AutoTokenizer.from_pretrained(self.MODEL)
        self._model = AutoModelForCausalLM.from_pretrained(self.MODEL, dtype=torch.float32).eval()
        self._vocabulary = llguidance.hf.from_tokenizer(self._tokenizer)

    @torch.no_grad()
    def fill(self, request):
        """Where it runs out of tokens, what it has written so far counts."""
        schema, closed = json.dumps(request.plan.schema), json.dumps(_closed(request.plan.schema))
        defaults = {"whitespace_flexible": False, "lenient": True}
        grammar = llguidance.LLMatcher.grammar_from_json_schema(closed, defaults=defaults)
        matcher = llguidance.LLMatcher(self._vocabulary, grammar, log_level=0)
        mask = llguidance.torch.allocate_token_bitmask(1, self._vocabulary.vocab_size)
        asked = f"Fill this JSON Schema from the text.\n{schema}\n\nText:\n{request.context_text}"
        chat = [{"role": "user", "content": asked}]
        fed = self._tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        written, cache = [], None
        while not matcher.is_stopped() and len(written) < self.MOST_TOKENS:
            out = self._model(torch.tensor([fed]), cache=cache, logits_to_keep=1)
            llguidance.torch.fill_next_token_bitmask(matcher, mask)
            allowed = (mask[0, :, None] >> torch.arange(32) & 1).flatten().bool()
            logits = out.logits[0, -1]
            token = int(logits.masked_fill(~allowed[: len(logits)], -torch.inf).argmax())
            matcher.consume_token(token)
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            fed, cache = [token, *forced], out.cache
            written += fed
        reply = self._tokenizer.decode(written, skip_special_tokens=True)
        return pydantic_core.from_json(reply, allow_partial=True)


def _closed(schema):
    """With no extra properties and at most six items, as it would otherwise go on for ever."""
    if not isinstance(schema, dict):
        return schema
    limits = {"additionalProperties": False} if "properties" in schema else {}
    limits |= {"maxItems": 6} if schema.get("type") == "array" else {}
    return limits | {key: _closed(below) for key, below in schema.items()}
