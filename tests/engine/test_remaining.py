from engine.remaining import seconds_left, spoken


def test_time_left_follows_the_pace_once_there_is_one():
    assert seconds_left(10, 0.25) == 30
    assert seconds_left(10, 0) is None and seconds_left(0.1, 0.001) is None


def test_durations_in_words():
    assert [spoken(seconds) for seconds in (0.1, 59.7, 200, 3900)] == ["1 s", "1 min 00 s", "3 min 20 s", "1 h 05 min"]
