import shutil

import numpy as np
from films import film, grey

from vidanswer import frame_features
from vidanswer.media.container import pictures


def test_a_row_for_each_second_and_nothing_overwritten(
    run, reference, write, tmp_path, monkeypatch
):
    broken, out = write("in/broken.mp4", "text"), tmp_path / "out"
    desk = next(p for s, p in pictures(reference / "media/perspective-video.mp4", 6) if s).resize(
        (320, 180)
    )
    video = film(tmp_path / "in/-a.mp4", {0: desk, 2: grey(0).resize(desk.size), 2.5: desk})
    code, listed, err = run("features", tmp_path / "in", "--out", out)
    assert (code, listed) == (1, f"{out / '-a.npy'}\n")
    assert f"{broken}: not a readable video" in err
    rows = np.load(out / "-a.npy")
    assert rows.shape == (3, 384)
    alike = np.corrcoef(rows)[0]
    assert alike[2] < 0.5 < 0.99 < alike[1]

    monkeypatch.setattr(frame_features, "_encoder", None)  # it is not needed again
    assert run("features", video, "--out", out)[0] == 0
    mine = write("out/b.npy", "my I3D features")
    code, _, err = run("features", shutil.copy(video, tmp_path / "b.mp4"), "--out", out)
    assert (code, mine.read_text()) == (1, "my I3D features")
    assert "holds other features" in err
