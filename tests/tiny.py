"""Tiny random checkpoints of the architectures that the `paper` profile names."""

import torch
import transformers as tf
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from vidanswer.healthvidqa.settings import Backbone

TEXT = (
    "first next other this is the step where i am going to how wrap clean lift ankle wound arm "
    "hello welcome now then thanks bye and a it ?"
)
WORDS = ["<pad>", "<unk>", "<cls>", "<sep>", "<mask>", *TEXT.split()]
IDS = {"vocab_size": len(WORDS), "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
BERT = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}
BART = {"d_model": 16, "decoder_start_token_id": 0, "forced_eos_token_id": None} | {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 16}.items()
}
ARCHITECTURES = {
    "bert": (tf.BertForMaskedLM, BERT),
    "distilbert": (
        tf.DistilBertForMaskedLM,
        {"dim": 16, "hidden_dim": 16, "n_heads": 2, "n_layers": 1},
    ),
    "albert": (tf.AlbertForMaskedLM, BERT | {"embedding_size": 8}),
    "electra": (tf.ElectraForMaskedLM, BERT | {"embedding_size": 8}),
    "roberta": (tf.RobertaForMaskedLM, BERT),
    "bigbird": (
        tf.BigBirdForMaskedLM,
        BERT | {"block_size": 2, "num_random_blocks": 1, "sep_token_id": 3},
    ),
    "longformer": (tf.LongformerForMaskedLM, BERT | {"attention_window": 4, "sep_token_id": 3}),
    "xlnet": (tf.XLNetLMHeadModel, {"d_model": 16, "d_inner": 16, "n_head": 2, "n_layer": 1}),
    "t5": (
        tf.T5ForConditionalGeneration,
        {
            "d_model": 16,
            "d_ff": 16,
            "d_kv": 8,
            "num_heads": 2,
            "num_layers": 1,
            "decoder_start_token_id": 0,
        },
    ),
    "bart": (tf.BartForConditionalGeneration, BART),
    "pegasus": (tf.PegasusForConditionalGeneration, BART | {"scale_embedding": True}),
}


def checkpoint(folder, architecture, learn="everything"):
    """XLNet's tokenizer pads on the left and ends with its summary token, as the real one does."""
    folder = folder / architecture
    kind, sizes = ARCHITECTURES[architecture]
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<unk>"))
    words.normalizer, words.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    layout = {"xlnet": "$A <sep> <cls>", "t5": "$A <sep>", "pegasus": "$A <sep>"}
    words.post_processor = processors.TemplateProcessing(
        layout.get(architecture, "<cls> $A <sep>"),
        pair="<cls> $A <sep> $B:1 <sep>:1",
        special_tokens=[("<cls>", 2), ("<sep>", 3)],
    )
    tf.PreTrainedTokenizerFast(
        tokenizer_object=words,
        padding_side="left" if architecture == "xlnet" else "right",
        eos_token="<sep>",
        **{f"{name}_token": f"<{name}>" for name in ("pad", "unk", "cls", "sep", "mask")},
    ).save_pretrained(folder)
    torch.manual_seed(0)
    kind(kind.config_class(**IDS | sizes)).save_pretrained(folder)
    return Backbone(name=str(folder), revision="main", layers=None, learn=learn)


def vision_checkpoint(folder, architecture, learn="everything"):
    patches = BERT | {"image_size": 16, "patch_size": 8}
    kind, sizes = {
        "vit": (tf.ViTModel, patches),
        "vit_mae": (tf.ViTMAEModel, patches),
        "videomae": (tf.VideoMAEModel, patches | {"num_frames": 4}),
        "convnext": (tf.ConvNextModel, {"hidden_sizes": [4, 8], "depths": [1, 1], "num_stages": 2}),
    }[architecture]
    torch.manual_seed(0)
    kind(kind.config_class(**{"image_size": 16} | sizes)).save_pretrained(folder / architecture)
    return Backbone(name=str(folder / architecture), revision="main", layers=None, learn=learn)


def overfit(model, examples, steps=60, rate=0.02):
    torch.manual_seed(0)
    optimiser = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], rate)
    for _ in range(steps):
        optimiser.zero_grad()
        model.eval()(examples)["loss"].backward()
        optimiser.step()
    return model
