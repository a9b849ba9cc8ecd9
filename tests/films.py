"""Small video files."""

import av
from PIL import Image


def film(path, pictures, rotation=0):
    """`pictures` maps each second to what is shown from then."""
    with av.open(path, "w") as file:
        track = file.add_stream("mpeg4", rate=10)
        track.width, track.height = next(iter(pictures.values())).size
        track.bit_rate = 4_000_000
        if rotation:
            track.set_display_rotation(rotation)
        for second, picture in pictures.items():
            frame = av.VideoFrame.from_image(picture)
            frame.pts = round(10 * second)
            file.mux(track.encode(frame))
        file.mux(track.encode())
    return path


def grey(level):
    return Image.new("RGB", (64, 48), (level,) * 3)
