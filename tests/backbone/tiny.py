"""Tiny random-weight models of real architectures, saved as a user's would be."""

import json

import gguf
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

CONTROLS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "</s>"]
CONTROLS += ["<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{% if m.content is string %}{{ m.content }}"
    "{% else %}{% for c in m.content %}{% if c.type == 'image' %}"
    "<|vision_start|><|image_pad|><|vision_end|>{% else %}{{ c.text }}{% endif %}{% endfor %}"
    "{% endif %}<|im_end|>\n{% endfor %}<|im_start|>assistant{{ '\\n' }}"
)
_WORDS = """Read the document, then answer in JSON. Copy values exactly as the document writes them.
Answer null for what it does not say. What is the total? List all the items, in order, giving only
{"total": "12.50"} {"name": null} {"items": ["Oak shelf", "Brass hook"]} {"items": []} true false
Invoice number date price user assistant"""


def tokenizer():
    made = Tokenizer(models.BPE())
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=420, special_tokens=CONTROLS, initial_alphabet=alphabet, show_progress=False
    )
    made.train_from_iterator([_WORDS], trainer)
    made.add_tokens(["<think>"])
    return made


def _save(folder, build, seed):
    from transformers import TokenizersBackend

    words = tokenizer()
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        build(words.get_vocab_size() + 11).save_pretrained(folder)
    wrapped = TokenizersBackend(tokenizer_object=words, eos_token="<|im_end|>")
    wrapped.chat_template = TEMPLATE
    wrapped.save_pretrained(folder)
    return folder


_SHAPE = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "initializer_range": 0.2,
    "max_position_embeddings": 1024,
}


def llama(folder, seed=0):
    from transformers import LlamaConfig, LlamaForCausalLM

    return _save(folder, lambda n: LlamaForCausalLM(LlamaConfig(vocab_size=n, **_SHAPE)), seed)


def mamba(folder):
    from transformers import MambaConfig, MambaForCausalLM

    shape = {"hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.2}
    return _save(folder, lambda n: MambaForCausalLM(MambaConfig(vocab_size=n, **shape)), 0)


def qwen(folder):
    """A recurrent layer, then one of attention, and a vision tower."""
    from transformers import Qwen3_5Config, Qwen3_5ForConditionalGeneration

    text = _SHAPE | {
        "max_position_embeddings": 4096,
        "layer_types": ["linear_attention", "full_attention"],
        "head_dim": 32,
        "linear_key_head_dim": 8,
        "linear_value_head_dim": 8,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 2,
        "rope_parameters": {
            "rope_type": "default",
            "rope_theta": 10000.0,
            "partial_rotary_factor": 0.5,
            "mrope_section": [3, 3, 2],
        },
    }
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
    vision |= {"out_hidden_size": 32, "num_position_embeddings": 16, "initializer_range": 0.2}
    names = ("vision_start", "vision_end", "image", "video")
    ids = {f"{name}_token_id": number for number, name in enumerate(names, 4)}

    def build(size):
        config = Qwen3_5Config(text_config=text | {"vocab_size": size}, vision_config=vision, **ids)
        return Qwen3_5ForConditionalGeneration(config)

    settings = {
        "image_processor_type": "Qwen2VLImageProcessorFast",
        "processor_class": "Qwen3VLProcessor",
        "size": {"shortest_edge": 4096, "longest_edge": 32768},
        "patch_size": 16,
        "temporal_patch_size": 2,
        "merge_size": 2,
    }
    _save(folder, build, 0)
    (folder / "preprocessor_config.json").write_text(json.dumps(settings))
    return folder


def llama_gguf(folder, path):
    """The folder's model, converted as llama.cpp would."""
    from safetensors.numpy import load_file

    words, config = tokenizer(), json.loads((folder / "config.json").read_text())
    size, added = config["vocab_size"], words.get_added_tokens_decoder()
    count = words.get_vocab_size()
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name("tiny")
    writer.add_vocab_size(count)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([words.id_to_token(n) for n in range(count)])
    writer.add_token_types(
        [(3 if added[n].special else 4) if n in added else 1 for n in range(count)]
    )
    writer.add_token_merges([" ".join(m) for m in json.loads(words.to_str())["model"]["merges"]])
    writer.add_eos_token_id(2)
    writer.add_chat_template(TEMPLATE)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:  # GGUF interleaves each head's rotated halves
            halves = tensor.reshape(-1, 2, config["head_dim"] // 2, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        tensor = tensor[:count] if len(tensor) == size else tensor
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
