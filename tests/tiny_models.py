"""Real architectures with random weights, small enough to train in seconds."""

import json
import string

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    BartTokenizer,
    BertConfig,
    BertModel,
    BertTokenizer,
    DebertaV2Config,
    DebertaV2Model,
    DebertaV2Tokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    GPT2Tokenizer,
    LlamaConfig,
    LlamaForCausalLM,
    OpenAIGPTConfig,
    OpenAIGPTLMHeadModel,
    OpenAIGPTTokenizer,
    RobertaConfig,
    RobertaModel,
    RobertaTokenizer,
    T5Config,
    T5Model,
    T5Tokenizer,
)

CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation
GPT_SIZE = {"n_embd": 48, "n_layer": 2, "n_head": 4, "n_positions": 128}
CHAT_TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def save_bert(folder, lines):
    words = sorted({word for line in lines for word in line.split() if word.isalpha()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS]
    pieces += [f"##{character}" for character in CHARACTERS] + words
    vocabulary = {piece: i for i, piece in enumerate(dict.fromkeys(pieces))}
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
    )
    return _save(folder, BertModel, config, BertTokenizer(vocab=vocabulary))


def save_deberta(folder, lines):
    """With DeBERTa-v3's kind of attention, and distances that are bucketed from 8 on."""
    words = sorted({f"▁{word}" for line in lines for word in line.split() if word.isalpha()})
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "▁", *CHARACTERS, *words]
    config = DebertaV2Config(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=12,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    tokenizer = DebertaV2Tokenizer(vocab=[(piece, -1.0) for piece in pieces])
    return _save(folder, DebertaV2Model, config, tokenizer)


def save_gpt2(folder, lines):
    vocabulary, merges = _learn_bytes(lines, ["<|endoftext|>"])
    config = GPT2Config(vocab_size=len(vocabulary), bos_token_id=0, eos_token_id=0, **GPT_SIZE)
    return _save(folder, GPT2LMHeadModel, config, GPT2Tokenizer(vocab=vocabulary, merges=merges))


def save_roberta(folder, lines):
    vocabulary, merges = _learn_bytes(lines, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = RobertaConfig(vocab_size=len(vocabulary), intermediate_size=8, **sizes)
    return _save(folder, RobertaModel, config, RobertaTokenizer(vocab=vocabulary, merges=merges))


def save_gpt1(folder, lines):
    vocabulary, merges = _learn_bpe(
        [*lines, " ".join(CHARACTERS)],
        pre_tokenizers.BertPreTokenizer(),
        end_of_word_suffix="</w>",
        special_tokens=["<unk>"],
    )
    config = OpenAIGPTConfig(vocab_size=len(vocabulary), **GPT_SIZE)
    tokenizer = OpenAIGPTTokenizer(vocab=vocabulary, merges=merges)
    return _save(folder, OpenAIGPTLMHeadModel, config, tokenizer)


def save_t5(folder, lines):
    words = sorted({f"▁{word}" for line in lines for word in line.split() if word.isalpha()})
    sentinels = [f"<extra_id_{number}>" for number in reversed(range(10))]
    pieces = ["<pad>", "</s>", "<unk>", "▁", *CHARACTERS, *words, *sentinels]
    tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=10)
    sizes = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = T5Config(vocab_size=len(pieces), decoder_start_token_id=0, **sizes)
    return _save(folder, T5Model, config, tokenizer)


def save_bart(folder, lines):
    vocabulary, merges = _learn_bytes(lines, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    tokenizer = BartTokenizer(vocab=vocabulary, merges=merges)
    sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=len(vocabulary),
        d_model=48,
        max_position_embeddings=128,
        init_std=0.1,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=tokenizer.eos_token_id,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    return _save(folder, BartForConditionalGeneration, config, tokenizer)


def save_chat_model(folder, lines, is_llama=True, template=CHAT_TEMPLATE):
    """A Llama whose query heads share keys in twos, or a GPT-2. Large weights make replies vary."""
    turns = ["<|im_start|>", "<|im_end|>"]
    vocabulary, merges = _learn_bytes(lines, ["<|endoftext|>", *turns])
    tokenizer = GPT2Tokenizer(
        vocab=vocabulary, merges=merges, eos_token=turns[1], extra_special_tokens=turns[:1]
    )
    tokenizer.chat_template = template
    shared = {"vocab_size": len(vocabulary), "initializer_range": 0.2}
    shared |= {"bos_token_id": 0, "eos_token_id": tokenizer.eos_token_id}
    if not is_llama:
        return _save(folder, GPT2LMHeadModel, GPT2Config(**shared, **GPT_SIZE), tokenizer)
    config = LlamaConfig(
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=4096,
        **shared,
    )
    return _save(folder, LlamaForCausalLM, config, tokenizer)


def _learn_bytes(lines, special_tokens):
    return _learn_bpe(
        lines,
        pre_tokenizers.ByteLevel(add_prefix_space=True),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        special_tokens=special_tokens,
    )


def _learn_bpe(lines, splitter, **options):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = splitter
    trainer = trainers.BpeTrainer(vocab_size=3000, show_progress=False, **options)
    tokenizer.train_from_iterator(lines, trainer)
    model = json.loads(tokenizer.to_str())["model"]
    # The trainer numbers word-final characters in hash order.
    ordered = sorted(model["vocab"], key=lambda piece: (model["vocab"][piece] > 0, piece))
    return {piece: i for i, piece in enumerate(ordered)}, [tuple(pair) for pair in model["merges"]]


def _save(folder, architecture, config, tokenizer):
    torch.manual_seed(0)
    architecture(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
