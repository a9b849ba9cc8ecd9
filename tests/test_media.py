import shutil
import wave

import av
import numpy as np
import pytest

import vidanswer
from vidanswer import InputError, Library, videos
from vidanswer.media import container, whisper

SRT = "1\n00:00:01,000 --> 00:00:03,000\n<i>hold</i> it, then\nrest\n"


def save_wav(path, samples, rate=16_000):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((32767 * samples).astype("<i2").tobytes())
    return path


def mux(path, *sources):
    with av.open(path, "w") as target:
        files = [av.open(source) for source in sources]
        streams = [target.add_stream_from_template(file.streams[0]) for file in files]
        for file, stream in zip(files, streams, strict=True):
            for packet in file.demux(file.streams[0]):
                if packet.dts is not None:
                    packet.stream = stream
                    target.mux(packet)
    return path


def test_captions_beside_a_file_come_first(write):
    media = write("talk.MP4", b"never opened")
    write("talk.en.srt", SRT)
    video = vidanswer.read_transcript(media)
    assert (video.video, video.text(), video.media) == ("talk", "hold it, then rest", media)
    assert [path.name for path, _ in Library(media.parent).search("rest", 9)] == ["talk.en.srt"]


def test_captions_inside_a_file(write, tmp_path):
    sound = save_wav(tmp_path / "sound.wav", np.zeros(64_000))
    words = vidanswer.read_transcript(mux(tmp_path / "talk.mkv", sound, write("in.srt", SRT))).words
    assert words == (("hold", 1, 1.5), ("it,", 1.5, 2), ("then", 2, 2.5), ("rest", 2.5, 3))


@pytest.mark.parametrize("kind", ["silence", "noise", "tone"])
def test_no_voice_gives_no_transcript(tmp_path, kind):
    samples = {
        "silence": np.zeros(80_000),
        "noise": np.random.default_rng(0).uniform(-0.3, 0.3, 80_000),
        "tone": 0.5 * np.sin(np.arange(80_000) / 6),
    }[kind]
    with pytest.raises(InputError, match=r"quiet\.wav: no speech was heard"):
        vidanswer.read_transcript(save_wav(tmp_path / "quiet.wav", samples))


def test_no_audio_track_and_no_media_at_all(write, tmp_path):
    with av.open(tmp_path / "mute.mp4", "w") as file:
        stream = file.add_stream("mpeg4", rate=1, width=16, height=16)
        file.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")) + stream.encode())
    with pytest.raises(InputError, match=r"mute\.mp4: it has no captions and no audio track"):
        vidanswer.read_transcript(tmp_path / "mute.mp4")
    with pytest.raises(InputError, match=r"text\.mp4: not a readable video or audio file"):
        vidanswer.read_transcript(write("text.mp4", "hello"))


def test_a_missing_extra_names_its_install_command(write, monkeypatch):
    monkeypatch.setattr(videos.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[media\]"'):
        vidanswer.read_transcript(write("talk.mp4", b""))


def test_sound_is_resampled_into_blocks(tmp_path):
    path = save_wav(tmp_path / "a.wav", np.zeros(5 * 44_100), rate=44_100)
    assert [len(block) for block in container.sound(path, 2)] == [32_000, 32_000, 16_000]


def test_windows_are_cut_between_stretches_of_voice():
    voiced = [(0, 10), (12, 28), (29, 35), (41, 45)]
    assert whisper.pack(voiced, most=30, pause=5) == [(0, 28), (29, 35), (41, 45)]


def test_speech_is_timed_across_blocks_and_transcribed_once(reference, tmp_path, monkeypatch):
    lecture = next(container.sound(reference / "media" / "physicsworks_audio.webm", 8))
    path = save_wav(tmp_path / "late.wav", np.concatenate([np.zeros(17 * 16_000), lecture]))
    monkeypatch.setattr(whisper, "BLOCK_SECONDS", 20)
    video = vidanswer.read_transcript(path)
    assert "conservation" in video.text(vidanswer.Span(17, 22)).lower()
    assert 16.5 < video.words[0].start < 18
    assert video.end <= 25
    monkeypatch.delattr(whisper, "listen")
    assert vidanswer.read_transcript(shutil.copy(path, tmp_path / "copy.wav")).words == video.words
