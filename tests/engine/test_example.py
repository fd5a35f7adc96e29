import numpy as np
import scipy.signal


def test_the_images_sum_to_ten_seconds_from_two_microphones(example, images, mix):
    assert (mix.shape, example.recording.sound.seconds) == ((2, 160_000), 10)
    assert np.array_equal(images.sum(axis=0), mix)
    assert 0.3 < np.abs(mix).max() < 1


def test_talkers_run_left_to_right_and_match_their_voices(example, images, dry):
    def best_lag(first, second):
        return scipy.signal.correlate(np.diff(first), np.diff(second)).argmax() - len(first) + 2

    lags = [best_lag(*image) for image in images]
    assert lags[0] < lags[1] == 0 < lags[2]
    likeness = [[np.abs(scipy.signal.correlate(image[0], voice)).max() for voice in dry] for image in images]
    assert np.argmax(likeness, axis=1).tolist() == [0, 1, 2]
    assert len(example.names) == 3
