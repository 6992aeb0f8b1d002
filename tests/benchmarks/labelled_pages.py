"""Read the labelled pages of a corpus folder, which holds one `<set>/pages.tar.xz` for each set."""

import json
import tarfile


def labelled_pages(corpus):
    """Yield (label, the page's bytes)."""
    for path in sorted(corpus.glob("*/pages.tar.xz")):
        with tarfile.open(path, "r:xz") as archive:
            files = (file.read() for member in archive if (file := archive.extractfile(member)))
            labels = [json.loads(line) for line in next(files).splitlines()]
            yield from zip(labels, files, strict=True)
