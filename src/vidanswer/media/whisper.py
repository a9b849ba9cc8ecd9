"""Whisper, given only the stretches where a voice is heard: on silence it invents sentences."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from vidanswer.captions.cues import Cue
from vidanswer.media.container import SAMPLE_RATE, duration, sound
from vidanswer.pretrained import best_device, pretrained, quiet_transformers

Sound = NDArray[np.float32]
WINDOW_SECONDS = 30  # what Whisper hears at once
BLOCK_SECONDS = 120  # held in memory, and transcribed as one batch
LONG_PAUSE_SECONDS = 5  # a window never spans one


def listen(path: Path, name: str, revision: str) -> Iterator[Cue]:
    seconds = duration(path)
    bar = tqdm(
        total=seconds and round(seconds), desc=f"Transcribing {path.name}", unit="s", delay=1
    )
    with bar:
        for clips in _voiced(sound(path, BLOCK_SECONDS)):
            yield from _transcribe(clips, *_whisper(name, revision))
            bar.update(int(clips[-1][0] + len(clips[-1][1]) / SAMPLE_RATE) - bar.n)
        bar.update((bar.total or bar.n) - bar.n)


def pack(voiced: Iterable[tuple[int, int]], most: int, pause: int) -> list[tuple[int, int]]:
    """Join stretches of voice into windows of at most `most` samples, cut only between them."""
    windows: list[tuple[int, int]] = []
    for start, stop in voiced:
        if windows and stop - windows[-1][0] <= most and start - windows[-1][1] < pause:
            windows[-1] = (windows[-1][0], stop)
        else:
            windows.append((start, stop))
    return windows


def _voiced(blocks: Iterator[Sound]) -> Iterator[list[tuple[float, Sound]]]:
    """For each block with a voice in it, its windows and the second at which each starts."""
    threads = torch.get_num_threads()
    from silero_vad import get_speech_timestamps, load_silero_vad

    torch.set_num_threads(threads)  # importing it sets one thread for the whole process
    detector = load_silero_vad()
    most = WINDOW_SECONDS * SAMPLE_RATE
    held, passed = np.zeros(0, np.float32), 0
    for block in chain(blocks, [None]):
        audio = held if block is None else np.concatenate([held, block])
        voiced = get_speech_timestamps(
            torch.from_numpy(audio),
            detector,
            max_speech_duration_s=WINDOW_SECONDS - 1,
            speech_pad_ms=200,
        )
        windows = pack(
            ((part["start"], part["end"]) for part in voiced),
            most,
            LONG_PAUSE_SECONDS * SAMPLE_RATE,
        )
        # The last window may go on in the next block, so it waits for that.
        waits = block is not None and windows and len(audio) - windows[-1][0] <= most
        cut = windows.pop()[0] if waits else len(audio)
        if windows:
            yield [((passed + start) / SAMPLE_RATE, audio[start:stop]) for start, stop in windows]
        held, passed = audio[cut:], passed + cut


@cache
def _whisper(name: str, revision: str) -> tuple[Any, Any]:
    with pretrained(name, revision, "preprocessor_config.json", "generation_config.json") as source:
        processor = WhisperProcessor.from_pretrained(**source)
        model: Any = WhisperForConditionalGeneration.from_pretrained(**source, dtype=torch.float32)
    return processor, model.to(best_device())


def _transcribe(clips: list[tuple[float, Sound]], processor: Any, model: Any) -> Iterator[Cue]:
    inputs = processor(
        [audio for _, audio in clips],
        sampling_rate=SAMPLE_RATE,
        return_attention_mask=True,
        return_tensors="pt",
    )
    with quiet_transformers(), torch.inference_mode():
        heard = model.generate(
            **inputs.to(model.device),
            language="en",
            return_timestamps=True,
            return_segments=True,
            # Whisper's own guard against loops: sample again when the text is too repetitive.
            temperature=(0.0, 0.4, 0.8),
            compression_ratio_threshold=1.35,
        )
    for (offset, audio), segments in zip(clips, heard["segments"], strict=True):
        seconds = len(audio) / SAMPLE_RATE
        for segment in segments:
            start, end = float(segment["start"]), min(float(segment["end"]), seconds)
            if start < seconds:
                text = processor.decode(
                    segment["tokens"], skip_special_tokens=True, clean_up_tokenization_spaces=False
                )
                yield Cue(offset + start, offset + end, text)
