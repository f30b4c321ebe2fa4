"""Large images are worked on in bands of rows that fit the processor's cache."""


def bands(height: int, width: int, pixels: int = 2**17, least_rows: int = 1) -> list[slice]:
    """Even bands of about so many pixels. They follow the size alone, so that sums repeat."""
    count = max(1, min(round(height * width / pixels), height // least_rows))
    return [slice(height * index // count, height * (index + 1) // count) for index in range(count)]
