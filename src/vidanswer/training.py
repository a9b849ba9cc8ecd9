"""The one training loop: `transformers.Trainer`, seeded, resumable and judged on validation.

A model takes a batch's keys as arguments and returns `{"loss": ...}`. A data set with an `epoch`
attribute is told each epoch's number, so that it can draw afresh. Under `accelerate launch`,
each process takes its share of every step, and all of them end with the same weights.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list
from torch import nn
from transformers import (
    EarlyStoppingCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

from vidanswer.schema import TrainingSettings

Metrics = dict[str, float]
SAVE_SECONDS = 120
# Written last: a checkpoint without it was cut short by a kill.
WHOLE = "whole"


def has_fast_bf16() -> bool:
    """Whether the hardware computes in bf16. Where it is emulated, it is slower than fp32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpu = torch.cpu.get_capabilities()
    return bool(cpu.get("avx512_bf16") or cpu.get("amx_bf16"))


def fit(
    model: nn.Module,
    examples: torch.utils.data.Dataset,
    collate: Callable[[list[Any]], dict[str, Any]],
    validate: Callable[[], Metrics],
    settings: TrainingSettings,
    checkpoints: Path,
) -> list[Metrics]:
    """Train `model`, and leave it with the weights of its best epoch.

    `validate` scores the model as it stands; its `"score"` is maximised. Training resumes from
    the last whole checkpoint in `checkpoints`. Returns a row of metrics for each epoch.
    """
    arguments = TrainingArguments(
        output_dir=str(checkpoints),
        seed=settings.seed,
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_size,
        max_grad_norm=settings.max_grad_norm,
        lr_scheduler_type=settings.schedule,
        warmup_steps=settings.warmup_share,
        use_cpu=not torch.cuda.is_available(),
        bf16=has_fast_bf16(),
        eval_strategy="epoch",
        logging_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=3,
        load_best_model_at_end=True,
        metric_for_best_model="score",
        greater_is_better=True,
        restore_callback_states_from_checkpoint=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        report_to="none",
        disable_tqdm=True,  # under papermill a bar is a widget that nobody sees
    )
    trainer = _Trainer(
        model,
        arguments,
        data_collator=collate,
        train_dataset=examples,
        eval_dataset=examples,  # Trainer insists on one; `validate` reads its own
        optimizers=(_optimizer(model, settings), None),
        callbacks=[_Resumable(examples), EarlyStoppingCallback(settings.patience)],
    )
    trainer.validate, trainer.settings = validate, settings
    trainer.train(resume_from_checkpoint=_last_whole_checkpoint(checkpoints))
    trainer.accelerator.wait_for_everyone()  # before any of them deletes the checkpoints
    model.eval()
    epochs: dict[int, Metrics] = {}
    for entry in trainer.state.log_history:
        row = {
            k.removeprefix("eval_"): v for k, v in entry.items() if k.startswith(("eval", "loss"))
        }
        epochs.setdefault(round(entry["epoch"]), {}).update(row)
    return [{"epoch": epoch, **row} for epoch, row in epochs.items()]


class _Trainer(Trainer):
    validate: Callable[[], Metrics]
    settings: TrainingSettings

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        scheduler: Any = super().create_scheduler(num_training_steps, optimizer)
        if drop := self.settings.drop:
            at = num_training_steps * drop.after_epochs / self.settings.epochs
            scheduler.lr_lambdas = [
                lambda step, share=share: share(step) * (drop.factor if step >= at else 1)
                for share in scheduler.lr_lambdas
            ]
        return scheduler

    def evaluate(self, *_: Any, **__: Any) -> Metrics:
        assert self.model is not None
        self.model.eval()
        with torch.no_grad():
            metrics = {f"eval_{name}": float(value) for name, value in self.validate().items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics


class _Resumable(TrainerCallback):
    """Saves within epochs too, marks each checkpoint that is whole, and numbers the epochs."""

    def __init__(self, examples: Any) -> None:
        self.examples, self.saved_at = examples, time.monotonic()

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if hasattr(self.examples, "epoch"):
            self.examples.epoch = int(state.epoch)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # An epoch's last step is saved after validation, which a resumed run would otherwise skip.
        due = bool(state.epoch % 1) and time.monotonic() - self.saved_at >= SAVE_SECONDS
        if broadcast_object_list([due])[0]:  # processes save together, by the first one's clock
            control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        PartialState().wait_for_everyone()
        Path(args.output_dir, f"checkpoint-{state.global_step}", WHOLE).touch()
        self.saved_at = time.monotonic()
        print(f"Saved step {state.global_step} of {state.max_steps}", file=sys.stderr, flush=True)


def _optimizer(model: nn.Module, settings: TrainingSettings) -> torch.optim.Optimizer:
    learned = [(name, p) for name, p in model.named_parameters() if p.requires_grad]
    groups = [
        {
            "params": [p for name, p in learned if name.startswith("encoder.") == in_encoder],
            "lr": lr,
        }
        for in_encoder, lr in (
            (False, settings.learning_rate),
            (True, settings.encoder_learning_rate),
        )
    ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay)


def _last_whole_checkpoint(folder: Path) -> str | None:
    steps = [int(mark.parent.name.split("-")[1]) for mark in folder.glob(f"checkpoint-*/{WHOLE}")]
    return str(folder / f"checkpoint-{max(steps)}") if steps else None
