"""A network that says what a test tells it to, behind transformers' interface."""

from types import SimpleNamespace

import torch


class Rows(list):
    def reorder_cache(self, rows):
        self[:] = [self[row] for row in rows]


class Oracle:
    """`script` maps words of a question to its replies, of which it gives the first that it can.

    A reply that is a pair is given only where the document holds the pair's first words.
    """

    device, dtype, base_model = torch.device("cpu"), torch.float32, None

    def __init__(self, lexicon, script):
        self._lexicon, self._script = lexicon, script
        self.documents_read = 0

    def __call__(self, input_ids, cache, use_cache, logits_to_keep):
        self.documents_read += cache is None
        logits, rows = [], Rows()
        for before, ids in zip(cache or [b""], input_ids.tolist(), strict=True):
            ends = range(len(ids) - logits_to_keep + 1, len(ids) + 1)
            logits.append(
                torch.stack([self._next(before + self._lexicon.spell(ids[:n])) for n in ends])
            )
            rows.append(before + self._lexicon.spell(ids))
        return SimpleNamespace(logits=torch.stack(logits), cache=rows)

    def _next(self, text):
        logits = torch.zeros(len(self._lexicon.inventory))
        document, _, rest = text.partition(b"</document>")
        question, _, said = rest.partition(b"assistant\n")
        for words, replies in self._script.items():
            for reply in replies if all(w.encode() in question for w in words.split("&")) else ():
                needs, reply = reply if isinstance(reply, tuple) else ("", reply)
                if needs.encode() in document and reply.encode().startswith(said):
                    ids = self._lexicon.ids(reply.encode()[len(said) :].decode(errors="ignore"))
                    tail = reply.encode()[len(said) :]
                    fits = ids and tail.startswith(self._lexicon.spell(ids[:1]))
                    logits[ids[0] if fits else next(self._lexicon.heads(tail, 0, 1), 2)] = 16
                    return logits
        return logits
