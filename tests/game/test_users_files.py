from llvmlite.binding import ffi

from outplay.game.classes import is_users_file


def test_a_long_compile_is_not_taken_for_a_game_that_hangs():
    assert is_users_file(__file__) and not is_users_file(ffi.__file__)
