"""Past these, a turn goes back to the model unread. Below them, reading takes linear time."""

MAX_CHARACTERS = 250_000
MAX_DEPTH = 20
MAX_CALLS = 16

TOO_LONG = f"it is longer than {MAX_CHARACTERS:,} characters"
TOO_DEEP = f"it nests more than {MAX_DEPTH} levels deep"
TOO_MANY = f"one turn may hold at most {MAX_CALLS} calls"
CUT_OFF = "it was cut off before its end"
