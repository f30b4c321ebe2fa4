from texgui.io.images import read_image
from texgui.io.labels import read_dataset
from texgui.samples import sample_folder, showcase


def test_the_samples_are_a_labelled_set_of_distinct_pictures():
    dataset = read_dataset(sample_folder())
    assert len(dataset.classes) >= 12 and all(file.angle is not None for file in dataset.files)
    assert len(dataset.files) == 12 * len(dataset.classes)
    images = [read_image(file.path) for file in dataset.files]
    assert len({image.pixels.tobytes() for image in images}) == len(images)
    assert {image.depth for image in images} == {"8-bit grey", "8-bit colour"}
    assert min(image.grey.std() for image in images) > 5
    assert [image.path for image in images if image.grey.shape != (256, 256)] == [showcase()]


def test_a_lost_sample_comes_back_the_same_and_the_others_stay():
    folder = sample_folder()
    lost, kept = folder / "oak" / "oak.030.png", showcase()
    content, made = lost.read_bytes(), kept.stat().st_mtime_ns
    lost.unlink()
    assert sample_folder() == folder
    assert (lost.read_bytes(), kept.stat().st_mtime_ns) == (content, made)
    assert list(folder.parent.iterdir()) == [folder]
