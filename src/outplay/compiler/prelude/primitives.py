"""What the rest of the prelude is built on. `builtins.py` supplies each of these."""

from typing import Any


def unset() -> Any:
    """Stands for a variable that has no value yet."""


def is_stored(values: Any) -> Any:
    """Whether the values are a sequence that cannot change and can be indexed cheaply."""


def assume(test: Any, cause: str, remedy: str) -> None:
    """Python can go on where the test fails, and native code cannot. So Python takes over."""


def hashable(key: Any) -> None:
    """Refuse a key that Python could not hash."""


def is_constant(value: Any) -> Any:
    """Whether the value is known while compiling."""


def may_be(value: Any, cls: type) -> Any:
    """Whether the value has that very class on some path."""


def is_lazy(values: Any) -> Any:
    """Whether the values are a generator or another iterator."""


def can_index(values: Any) -> Any:
    """Whether the values are a tuple, a list, a str or a range."""


def can_change(values: Any) -> Any:
    """Whether the values may be a list that is not a constant."""


def first_lazy(sources: Any) -> Any:
    """The place of the first of some iterables that has no index, or None."""


def listed_ahead(values: Any) -> Any:
    """An iterable with an index. One that had none is listed, and its source must not change."""


def without_effects(beside: Any, values: Any) -> Any:
    """A lazy iterator's items. Listing them must change neither what it reads nor `beside`."""


def backwards(values: Any) -> Any:
    """A dict, one of its views or a deque from the last item. Anything else is a TypeError."""


def sealed(items: Any, cls: Any) -> Any:
    """A list that nothing else refers to as a tuple or a str, with no copy."""


def truncate(items: Any, length: Any) -> Any:
    """Shorten a list."""


def each(function: Any, items: Any) -> Any:
    """The tuple of a function's results for a tuple or a range of known length."""


def bits_in(members: Any) -> Any:
    """A set as the int that holds it."""


def member_at(members: Any, bit: Any) -> Any:
    """What a bit of that int stands for."""


def replace_members(members: Any, others: Any) -> Any:
    """Make a set hold just these."""


def view(table: Any, cls: Any) -> Any:
    """One of the prelude's classes with a single field, such as a view of a scratch dict."""


def hash_of(key: Any, keys: Any) -> Any:
    """A word that is the same for equal keys. None unless that is sure for this key and those."""


def array_of(data: Any, start: Any, shape: Any, steps: Any, dtype: Any) -> Any:
    """An array whose items lie in a list."""


def dtype_named(dtype: Any) -> Any:
    """The dtype that a class or a str stands for."""


def dtype_of(values: Any) -> Any:
    """The dtype that NumPy gives an array of these."""


def dtype_after(function: Any, *operands: Any) -> Any:
    """The dtype of what a function, or NumPy's of that name, gives for these or for their items."""


def kind_of(dtype: Any) -> Any:
    """One of b, i, u, f, U for text and O for objects."""


def axes_of(values: Any) -> Any:
    """How many axes an array of these has."""


def is_array(value: Any) -> Any: ...


def is_number(value: Any) -> Any: ...


def is_item(value: Any) -> Any:
    """Whether it is a number, a str or an object that an array can hold."""


def is_slice(value: Any) -> Any: ...


def as_parts(values: Any, likely: Any) -> Any:
    """A sequence as a tuple whose length is known, and anything else as a tuple of one."""


def typed(number: Any, dtype: Any) -> Any:
    """A stored number as one of NumPy's."""


def cast(number: Any, dtype: Any) -> Any:
    """A number as it is stored. It must fit."""


def wrapped(number: Any, dtype: Any) -> Any:
    """As `cast`, but an int that does not fit wraps."""


def item_at(data: Any, place: Any) -> Any:
    """An item whose place is known to be in range."""


def counts_in_int64() -> Any:
    """Whether this NumPy's `count_nonzero` gives one of its own numbers."""


def heed_the_clock() -> None:
    """Let a time limit break into a loop that may never end."""


def fill_with_zeros(items: Any, count: Any) -> None:
    """`items[:] = [0] * count`, in a list of ints."""


def rolled(count: Any) -> Any:
    """`range(count)`, whose loop is unrolled only if it is as short as a pair of coordinates."""


def bit_set() -> Any:
    """An empty set that has a bit for each member, even in a program that lists its sets."""


def empty_like(members: Any) -> Any:
    """An empty listed set or frozenset."""


def append_if(items: Any, item: Any, test: Any) -> None:
    """Append if the test holds, with no branch on it."""


def same_item(a: Any, b: Any) -> Any:
    """`a is b or a == b`, which is how containers compare their items."""


def private_list() -> Any:
    """An empty list that is only appended to until it is `published` or `sealed`."""


def published(items: Any) -> Any:
    """The list, as one like any other."""
